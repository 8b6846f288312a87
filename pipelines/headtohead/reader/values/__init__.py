"""From a column's text to its values: dates, names, labels and numbers."""
