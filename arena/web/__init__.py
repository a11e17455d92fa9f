"""The website, written to a folder or served live, as docs/web.md describes."""
