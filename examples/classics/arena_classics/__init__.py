"""Four well-known games. Each is one file that stands alone, with its rule sheet beside it."""
