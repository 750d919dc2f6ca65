"""Selectors, which choose the summary."""
