"""Says how to install what learning needs."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f'arena.rl needs {error.name}. In a clone of Trick Arena, run: pip install ".[rl]"',
            name=error.name,
        ) from None
