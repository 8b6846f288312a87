"""The statistics: paired comparisons in, abilities out."""
