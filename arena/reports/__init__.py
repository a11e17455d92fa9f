"""The columns and sentences that the terminal and the site share."""
