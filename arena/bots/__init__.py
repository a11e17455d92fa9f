"""From what an entrant hands in to a program that can be run: intake, snapshot, build."""
