"""Checks of bots, the sandbox and the toolchains, before a tournament depends on them."""
