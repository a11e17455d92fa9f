"""This package holds the bundled bots, one per folder, and installs as `arena.bundled.agents`."""
