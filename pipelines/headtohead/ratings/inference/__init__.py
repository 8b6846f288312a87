"""What follows from the estimates: errors, ranks, draws and diagnostics."""
