"""The Dagster shell around a refresh of the warehouse."""
