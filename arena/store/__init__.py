"""The home: its folders and its SQLite database."""
