"""The folder that ends a bot's PYTHONPATH."""
