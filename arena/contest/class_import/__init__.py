"""Entering a whole class, from a course system's download and a roster."""
