"""Finding the bot that a user names, choosing its recipe, and entering it in the home."""
