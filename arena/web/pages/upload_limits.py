"""This module holds the limits on uploads that the pages state and the server enforces."""

MAX_MB = 32
MAX_PER_HOUR = 20
