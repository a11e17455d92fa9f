"""From results to standings. docs/ratings.md explains the method."""
