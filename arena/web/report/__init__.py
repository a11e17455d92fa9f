"""This package writes a tournament's pages to a folder, as a static site."""
