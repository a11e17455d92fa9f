"""Tries things out before a tournament depends on them: a bot, the sandbox, the toolchains."""
