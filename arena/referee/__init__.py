"""Plays matches: plain data in, plain data out, and no database."""
