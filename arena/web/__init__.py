"""The pages, written to a folder or served live, and uploads. docs/web.md describes them."""
