"""The rule sheets, installed as `arena.bundled.seeds`."""
