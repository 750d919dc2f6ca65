"""Orderers, which put the chosen sentences in reading order."""
