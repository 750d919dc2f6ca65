"""Similarities, which build the graph of sentences."""
