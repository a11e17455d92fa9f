"""Trick Arena. Every Python bot imports this file at every table, so it imports nothing."""
