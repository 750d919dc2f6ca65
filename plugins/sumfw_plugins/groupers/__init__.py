"""Groupers, which sort the articles of a mixed stream into stories."""
