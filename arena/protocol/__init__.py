"""Protocol 1, with no I/O. docs/protocol.md is its specification."""
