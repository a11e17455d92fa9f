"""Evaluate a neural network with one hidden layer, whose weights were fitted beforehand."""

from collections.abc import Sequence
from operator import itemgetter, mul

from fitted_numbers import read_rows

WEIGHT_SCALE = 1000
"""Weights are stored as whole numbers, this many times too large."""


class Network:
    """A network has a row of weights per hidden unit and per output. Each row ends in a bias."""

    def __init__(self, table: str) -> None:
        rows = read_rows(table).items()
        self.rows = {name: [weight / WEIGHT_SCALE for weight in row] for name, row in rows}
        self.units = [row for name, row in self.rows.items() if name.startswith("unit")]

    def hidden(self, features: Sequence[float]) -> list[float]:
        # Most features are zero, and leaving them out is faster.
        pick = itemgetter(*[index for index, value in enumerate(features) if value], -1)
        inputs = list(map(float, pick([*features, 1])))
        return [max(0.0, sum(map(mul, pick(unit), inputs))) for unit in self.units]

    def output(self, name: str, hidden: Sequence[float]) -> float:
        total: float = sum(map(mul, self.rows[name], [*hidden, 1.0]))
        return total
