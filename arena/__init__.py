"""Trick Arena. Every Python bot imports this at every table, so it imports nothing."""
