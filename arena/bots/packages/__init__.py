"""This package reads which packages a bot asks for, then fetches, locks and unpacks them."""
