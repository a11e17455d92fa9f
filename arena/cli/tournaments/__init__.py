"""The commands that run a tournament and read its results."""
