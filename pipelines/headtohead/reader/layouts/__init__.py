"""From cells to roles: which column holds what."""
