"""The pipeline as Dagster assets, and the ways in which a run of them starts."""
