"""Rankers, which score sentences."""
