"""Judges tell news from retelling."""
