"""Arguments and printing. Commands import what they need only when they run."""
