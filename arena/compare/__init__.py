"""This package plays two bots on the same cards until it is clear which is stronger."""
