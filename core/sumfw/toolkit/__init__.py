"""Helpers for plugin authors. Import the module that you need; this package imports none."""
