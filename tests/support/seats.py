"""The seats of each bundled game."""

SEATS = (0, 1, 2, 3)
