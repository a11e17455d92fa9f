"""This package serves the pages live, signs owners in, and checks their uploads."""
