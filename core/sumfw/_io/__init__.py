"""Sources in, and results out."""
