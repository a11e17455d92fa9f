"""This package plays a term of a contest in fast time."""
