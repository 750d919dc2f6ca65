"""Samples and models that the tests of one or two plugins need."""
