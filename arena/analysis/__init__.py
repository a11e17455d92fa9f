"""What can be learned from play: boards, comparisons, reviews, audits, exports and their check."""
