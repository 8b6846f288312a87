"""From a league's tables to the statistics, and from their answers back to tables."""
