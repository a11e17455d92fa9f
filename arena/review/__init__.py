"""This package finds where a bot gives points away, from its stored boards."""
