"""Data sets as they are published, turned into tasks."""
