"""The live site, where owners also sign in and upload their bots."""
