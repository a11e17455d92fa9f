"""A contest around a tournament: its terms, its freeze, and its owners' grades and sources."""
