"""The packages that a bot asks for: read, fetched, locked and unpacked."""
