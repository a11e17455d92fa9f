"""The commands for a bot's author."""
