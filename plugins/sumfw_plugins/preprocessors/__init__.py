"""Preprocessors, which cut documents into sentences and terms."""
