"""From a tournament file to stored results: entries, schedule, workers, export."""
