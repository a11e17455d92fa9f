"""Short labels for long names, which still tell the bots apart."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

_ELLIPSIS = "…"


def short_labels(names: Sequence[str], width: int) -> dict[str, str]:
    """Return a label of at most `width` characters for each name, no two of them alike."""
    order = sorted(names)
    labels = {}
    for place, name in enumerate(order):
        neighbours = [other for other in order[max(place - 1, 0) : place + 2] if other != name]
        shared = max((_shared(name, other) for other in neighbours), default=0)
        labels[name] = _label(name, shared, width)
    counts = Counter(labels.values())
    for number, name in enumerate(order, start=1):
        if counts[labels[name]] > 1 and labels[name] != name:
            labels[name] = f"{labels[name][: width - len(str(number)) - 1]}#{number}"
    return labels


def _shared(one: str, other: str) -> int:
    """Return how many characters the two names begin with in common."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _label(name: str, shared: int, width: int) -> str:
    """Keep the name's start, and the part after the `shared` characters, where it differs."""
    if len(name) <= width:
        return name
    head = width // 3
    if shared < width - 2:
        return name[: width - 1] + _ELLIPSIS
    rest = width - head - 1
    if len(name) - shared < rest:
        return name[:head] + _ELLIPSIS + name[-rest:]
    start = shared - rest // 3
    return name[:head] + _ELLIPSIS + name[start : start + rest - 1] + _ELLIPSIS
