"""The hint on how to install what learning needs."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def install_hint() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        # Given the module's `name`, Python 3.15 would append a guess at what was meant.
        raise ModuleNotFoundError(
            f'arena.rl needs {error.name}. In a clone of Trick Arena, run: pip install ".[rl]"'
        ) from None
