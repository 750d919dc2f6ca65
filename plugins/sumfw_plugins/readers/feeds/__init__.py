"""Feeds: RSS, Atom, JSON Feed, the articles that they link to, and lists of feeds."""
