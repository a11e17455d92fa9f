"""From what an entrant hands in to a program: intake, snapshot, recipe, packages and build."""
