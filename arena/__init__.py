"""This is Trick Arena. Every Python bot imports it at every table, so it imports nothing."""
