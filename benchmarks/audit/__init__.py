"""How quickly an audit catches a bot that knows hidden cards, and whether it spares honest ones."""
