"""Standard errors for models too large to invert."""
