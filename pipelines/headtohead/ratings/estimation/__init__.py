"""Finding a model's estimates."""
