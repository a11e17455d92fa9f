"""From a tournament's file to its plan, its run and its standings."""
