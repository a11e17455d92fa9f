"""Reviews of a bot's stored boards, which find where it gives points away."""
