"""The home: its folders, its locks and its SQLite database."""
