"""The commands for a contest or a course."""
