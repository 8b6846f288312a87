"""The DuckDB side: load the sources, run the SQL models, store the fits, publish."""
