"""This package holds frozen data that crosses processes. A stored key is never renamed."""
