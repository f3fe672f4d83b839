"""Regression tests for a team's own decisions."""
