"""The sampler of a game that has none of its own, derived from the game's rules."""
