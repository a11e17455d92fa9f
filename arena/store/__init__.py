"""This package manages the home: its folders, its locks and its SQLite database."""
