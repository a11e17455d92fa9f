"""This package works out how a bot is meant to be built and started, from its files."""
