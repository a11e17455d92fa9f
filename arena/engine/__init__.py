"""This package holds what every trick game shares: cards, deals, boards, events and dealing."""
