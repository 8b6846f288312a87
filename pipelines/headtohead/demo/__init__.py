"""Simulated logs of fictional teams, in the real sources' formats."""
