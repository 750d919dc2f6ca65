"""The commands beyond the core's, each over a function that Python can call."""
