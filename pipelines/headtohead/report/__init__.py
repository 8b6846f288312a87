"""Charts, and the static site that shows a warehouse."""
