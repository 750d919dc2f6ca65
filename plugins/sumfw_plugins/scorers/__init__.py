"""Scorers, which score whole summaries."""
