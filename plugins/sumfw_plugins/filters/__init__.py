"""Filters, which say what may not be chosen."""
