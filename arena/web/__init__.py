"""This package writes the pages to a folder or serves them live, as docs/web.md describes."""
