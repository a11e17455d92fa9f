"""The bundled bots, one folder each. Installed as `arena.bundled.agents`."""
