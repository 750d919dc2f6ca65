"""The commands beyond the core's. Each parses its arguments and calls a function."""
