"""Metrics, which evaluate a finished summary."""
