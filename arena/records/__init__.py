"""Frozen data that crosses processes. A stored key is never renamed."""
