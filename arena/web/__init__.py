"""The website, written to a folder or served live. `arena serve --help` lists its routes."""
