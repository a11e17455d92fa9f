"""The columns of a table of rankings: each one's heading, meaning and cells."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from arena.records.standings import Row
from arena.reports.rankings import Report
from arena.reports.sentences import PROVISIONAL
from arena.text import printable

_ELLIPSIS = "…"


class Need(IntEnum):
    """How much a column matters. A narrow table leaves out the last of these first."""

    ALWAYS = 0
    HIGH = 1
    MEDIUM = 2
    LOW = 3
    WIDE_ONLY = 4


class Column(NamedTuple):
    key: str
    heading: str
    meaning: str
    cell: Callable[[Row], str]
    need: Need
    is_number: bool = True


def columns_of(report: Report, table: str) -> list[Column]:
    """Return the columns that have something to show, for a game or `overall`."""
    rows, columns = report.ranking(table).rows, _columns(report, table)
    if report.bracket and table == "overall":  # Places come from ties, and not from ratings.
        columns = (
            each for each in columns if each.key not in ("rating", "range", "group", "sigma")
        )
    return [column for column in columns if any(map(column.cell, rows))]


def marks_of(row: Row) -> list[str]:
    """Return the words that go beside a bot's name."""
    return ["baseline"] * row.baseline + ["provisional"] * row.provisional


def range_of(row: Row) -> str:
    best, worst = row.rank_range
    return str(best) if best == worst else f"{best}-{worst}"


def rating_of(row: Row) -> str:
    if row.rating_interval is None:
        return f"{row.rating:z.2f}"
    return f"{row.rating:z.2f} ± {row.rating_interval[1] - row.rating:.2f}"


def _columns(report: Report, table: str) -> Iterator[Column]:
    rows, standings = report.ranking(table).rows, report.standings
    by_score = report.is_by_score(table)
    unit, times = standings.observation, standings.move_times.get(table, {})
    has_faults = any(row.faults for row in rows)
    undecided = report.ranking(table).undecided
    has_baselines = any(row.baseline for row in rows)

    def move_times(row: Row) -> str:
        time = times.get(row.bot)
        return " / ".join(map(_ms, (time.mean_seconds, time.slowest_seconds))) if time else ""

    yield Column("rank", "rank", "Its place in these rankings.", lambda r: str(r.rank), Need.ALWAYS)
    yield Column(
        "bot",
        "bot",
        "Its name. A baseline is entered for the others to be measured against, and cannot win."
        + f" {PROVISIONAL}" * standings.has_newcomers,
        lambda row: row.bot,
        Need.ALWAYS,
        is_number=False,
    )
    yield Column(
        "owner",
        "owner",
        "The person or team who entered it.",
        lambda row: printable(row.owner),
        Need.MEDIUM,
        is_number=False,
    )
    yield Column(
        "rating",
        "rating",
        f"How often it does better than others with the same cards, {unit} by {unit}. The average "
        "bot has 25. The true rating lies within the figure after ± "
        + ("for all bots at once, " if standings.settlement else "")
        + "about 95% of the time.",
        rating_of,
        Need.WIDE_ONLY if by_score else Need.ALWAYS,
    )
    for_scores = Need.ALWAYS if by_score else Need.WIDE_ONLY
    yield Column(
        "score",
        "mean score",
        "Its average score per board. A board scores +1 for a win, 0 for a draw and -1 for a "
        "loss. Some games use the sum of the points instead.",
        lambda row: "" if row.mean_score is None else f"{row.mean_score:+z.2f}",
        for_scores,
    )
    yield Column(
        "interval",
        "95% interval",
        "Where the true mean score probably lies. * marks too few boards to trust it.",
        _score_interval,
        for_scores,
        is_number=False,
    )
    yield Column(
        "range",
        "range",
        "The ranks that it could hold, once luck is allowed for.",
        range_of,
        Need.ALWAYS,
    )
    yield Column(
        "group",
        "group",
        "Groups are numbered from the top. No bot is clearly ahead of another in its group.",
        lambda row: str(row.group),
        Need.WIDE_ONLY,
    )
    yield Column(
        "faults",
        "faults",
        "The boards on which it crashed, ran out of time, sent a bad reply or broke a limit. A "
        "board counts once, however many of its seats and tables had a fault.",
        lambda row: str(row.faults),
        Need.ALWAYS if has_faults else Need.WIDE_ONLY,
    )
    yield Column(
        "beats",
        "clearly beats",
        "The baselines that it clearly beats. A ? means that it is not yet known either way.",
        lambda row: (
            ", ".join([*row.beats, *(f"{each}?" for each in undecided.get(row.bot, ()))])
            or "-" * has_baselines
        ),
        Need.HIGH,
        is_number=False,
    )
    yield Column(
        "boards",
        "boards",
        "The boards that it played. Each is played again with the bots in other seats, and is "
        "counted once.",
        lambda row: str(row.boards),
        Need.WIDE_ONLY,
    )
    yield Column(
        "outcomes",
        f"{'deals ' * (unit == 'deal')}won-drawn-lost",
        f"The {unit}s on which it did better than its opponent with the same cards, as well, or "
        "worse. Among several opponents, it wins if it beats more of them than beat it.",
        lambda row: f"{row.won}-{row.drawn}-{row.lost}",
        Need.MEDIUM,
    )
    yield Column(
        "sigma",
        "sigma",
        "The standard error of its rating.",
        lambda row: f"{row.sigma:.2f}",
        Need.WIDE_ONLY,
    )
    yield Column(
        "time",
        "ms per move / max",
        "The average time that it took for a move, and the longest, in milliseconds.",
        move_times,
        Need.LOW,
    )


def _score_interval(row: Row) -> str:
    bounds = "{:+z.2f} to {:+z.2f}".format(*row.interval) if row.interval else ""
    return bounds + "*" * row.small_sample


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:.{0 if seconds >= 0.1 else 1 if seconds >= 0.001 else 2}f}"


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
