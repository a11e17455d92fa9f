"""Backing up and pruning a home, which takes both its database and its bots' files."""
