"""What the fits share: an optimiser, a small network, and the tables' format."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from network import WEIGHT_SCALE
from numpy.typing import NDArray

from benchmarks.fitting import FOLDER

Array = NDArray[Any]


class Adam:
    """An optimiser that changes the arrays in place, and pulls them towards zero by `decay`."""

    def __init__(self, arrays: Sequence[Array], decay: float) -> None:
        self._arrays, self._decay, self._steps = arrays, decay, 0
        self._moments = [(np.zeros_like(array), np.zeros_like(array)) for array in arrays]

    def descend(self, gradients: Sequence[Array], rate: float) -> None:
        self._steps += 1
        step = rate * (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for array, slope, (mean, square) in zip(
            self._arrays, gradients, self._moments, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
            array -= step * mean / (np.sqrt(square) + 1e-8) + rate * self._decay * array


class Learner:
    """The bot's `Network` as arrays, with the means to fit it."""

    def __init__(
        self, inputs: int, units: int, outputs: int, decay: float, rng: np.random.Generator
    ) -> None:
        self.first = rng.normal(0, inputs**-0.5, (inputs + 1, units)).astype(np.float32)
        self.second = np.zeros((units + 1, outputs), np.float32)
        self._optimiser = Adam([self.first, self.second], decay)

    def __call__(self, features: Array) -> Array:
        """Return the outputs for each row of features."""
        self._features = features
        self._hidden = np.maximum(0, features @ self.first[:-1] + self.first[-1])
        outputs: Array = self._hidden @ self.second[:-1] + self.second[-1]
        return outputs

    def descend(self, slopes: Array, rate: float) -> None:
        """Take one step, given the loss's slope at each output of the last call."""
        inner = slopes @ self.second[:-1].T * (self._hidden > 0)
        first = np.vstack([self._features.T @ inner, inner.sum(0)])
        second = np.vstack([self._hidden.T @ slopes, slopes.sum(0)])
        self._optimiser.descend([first, second], rate)

    def rows(self, outputs: Sequence[str]) -> dict[str, Array]:
        names = [*(f"unit {number}" for number in range(self.first.shape[1])), *outputs]
        rows = zip(names, [*self.first.T, *self.second.T], strict=True)
        return {name: row * WEIGHT_SCALE for name, row in rows}


def batches(count: int, size: int, rng: np.random.Generator) -> Iterator[Array]:
    """Yield the numbers below `count` in a random order, about `size` at a time."""
    yield from np.array_split(rng.permutation(count), max(1, count // size))


def whole(row: Array) -> list[int]:
    return [round(number) for number in row.tolist()]


def write_table(name: str, rows: Mapping[str, Array]) -> None:
    """Write the rows, rounded, into the bot's folder."""
    lines = [
        textwrap.fill(f"{key}: {' '.join(map(str, whole(row)))};", 100, subsequent_indent="  ")
        for key, row in rows.items()
    ]
    heading = f'"""`python -m benchmarks.fitting {name}` wrote this file. Do not edit it."""'
    text = "\n".join([heading, "", 'TABLE = """', *lines, '"""', ""])
    (FOLDER / f"weights_{name}.py").write_text(text)
