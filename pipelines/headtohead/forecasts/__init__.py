"""What ratings predict: games, series, brackets and seasons, and how well they have done."""
