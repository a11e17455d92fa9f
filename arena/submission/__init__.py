"""This package finds the bots that users name, and enters new ones in a home."""
