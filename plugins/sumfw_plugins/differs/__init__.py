"""Differs, which find the edits between two versions of a document."""
