"""A league's rules at work: standings, tiebreakers and playoffs, for many seasons at a time."""
