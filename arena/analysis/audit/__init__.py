"""The audit: whether a bot used more than its messages, and whether two entries go together."""
