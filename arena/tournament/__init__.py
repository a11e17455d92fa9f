"""This package leads from a tournament file to stored results: plan, schedule and run."""
