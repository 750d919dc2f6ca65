"""Mail: from a message to what its sender wrote in it."""
