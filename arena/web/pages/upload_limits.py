"""The limits on uploads, which the pages state and the server enforces."""

MAX_MB = 32
MAX_PER_HOUR = 20
