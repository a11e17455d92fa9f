"""The commands that look after a host and its home."""
