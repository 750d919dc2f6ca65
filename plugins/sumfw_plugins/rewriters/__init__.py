"""Rewriters, which offer other forms of a sentence."""
