"""Where games come from: a module per publisher, and any results file."""
