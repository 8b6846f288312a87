"""What models are fitted to: comparisons, pooled matchups and covariates."""
