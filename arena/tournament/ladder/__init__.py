"""This package keeps a tournament playing as bots come and go on a live site."""
