"""The bundled bots, one per folder. They install as `arena.bundled.agents`."""
