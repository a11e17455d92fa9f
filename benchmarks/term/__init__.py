"""A term of a contest, played in fast time."""
