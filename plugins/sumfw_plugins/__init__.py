"""The built-in plugins, by stage. Each has an entry point, and none imports another."""
