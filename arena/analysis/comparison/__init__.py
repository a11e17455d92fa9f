"""Comparisons: two bots play the same cards until it is clear which is stronger."""
