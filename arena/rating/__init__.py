"""This package turns results into standings. docs/ratings.md explains the method."""
