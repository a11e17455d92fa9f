"""This package turns what an entrant hands in into a program: intake, snapshot, then build."""
