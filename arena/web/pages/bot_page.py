"""A bot's page: its summaries added up, its versions' results, and its rank over time."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, dropwhile, groupby, islice, zip_longest
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from arena.records.match import Fault, Summary, board_id
from arena.records.rank_history import Point, Standing
from arena.store.results import Results

LISTED_FAULTS = 20
_LISTED_VERSIONS = 50

_MOST_STEPS = 400
_MOST_TICKS = 5
# Percentages of the plot's width.
_MARGIN = 2
_LABEL_WIDTH = 22

_Item = TypeVar("_Item")


class Profile(NamedTuple):
    by_game: dict[str, Summary]
    faults: list[tuple[str, str, Fault]]
    """Each match's first fault, with its game and its board's id, from each game in turn."""


class Version(NamedTuple):
    number: int
    version: str
    submitted_at: str | None
    last: Point | None
    """The last point at which it was rated here."""


class Mark(NamedTuple):
    """Where a version was first ranked in a table, or where it came in if it never was."""

    x: float
    y: float | None
    point: Point
    has_label: bool


class Plot(NamedTuple):
    """A bot's rank over time. Places are percentages, with the first rank at the top."""

    table: str
    path: str
    ticks: list[tuple[int, float]]
    marks: list[Mark]
    start: datetime
    end: datetime
    first: Standing
    last: Standing
    has_ended: bool
    """Whether the bot no longer has a rank in this table."""


class Past(NamedTuple):
    plots: list[Plot]
    versions: list[Version]
    """The versions, the latest first."""


def profile_of(results: Results, bot: str) -> Profile:
    by_game: defaultdict[str, Summary] = defaultdict(Summary)
    faults: defaultdict[str, list[tuple[str, str, Fault]]] = defaultdict(list)
    others = (each.bot for each in results.disqualified() if each.bot != bot)
    void = {match for other in others for match, _, _ in results.summaries.of(other)}
    for match, game, summary in results.summaries.of(bot):
        if match in void:
            continue
        by_game[game].add(summary)
        if summary.first_fault and len(faults[game]) < LISTED_FAULTS:
            table, board, fault = summary.first_fault
            faults[game].append((game, board_id(match, table, board), fault))
    for total in by_game.values():
        # Levels in their order, and then names.
        kinds = sorted(total.contracts, key=lambda kind: kind.zfill(9) if kind.isdigit() else kind)
        total.contracts = {kind: total.contracts[kind] for kind in kinds}
    listed = islice(interleaved(faults.values()), max(LISTED_FAULTS, len(faults)))
    return Profile(dict(by_game), list(listed))


def interleaved(sources: Iterable[Iterable[_Item]]) -> Iterator[_Item]:
    """Yield the first item of each source, then the second of each, and so on."""
    return (item for item in chain.from_iterable(zip_longest(*sources)) if item is not None)


def past_of(stored: Sequence[Point], submitted: Sequence[tuple[str, str]], present: Point) -> Past:
    """Return a bot's past, given each version with its time of submission, the earliest first."""
    points = _up_to(present, stored, dict(submitted).get(present.version))
    listed: list[tuple[str, str | None]] = [*submitted]
    known = {version for version, _ in submitted}
    listed += dict.fromkeys((each.version, None) for each in points if each.version not in known)

    def number_of(point: Point) -> int:
        """Return the version's number at that time. One that was submitted twice has two."""
        own = [(n, at) for n, (each, at) in enumerate(listed, start=1) if each == point.version]
        sent = [n for n, at in own if at and datetime.fromisoformat(at) <= point.at]
        return sent[-1] if sent else own[0][0]

    numbered = [(number_of(point), point) for point in points]
    last = {number: point for number, point in numbered if point.tables}
    versions = [Version(n, *each, last.get(n)) for n, each in enumerate(listed, start=1)]
    plots = [_plot(table, numbered, present.at) for table in _plotted_tables(points)]
    return Past(plots, versions[::-1][:_LISTED_VERSIONS])


def _up_to(present: Point, stored: Sequence[Point], submitted_at: str | None) -> list[Point]:
    """Return the points with the present one last, so that they agree with the leaderboard."""
    if not stored:
        return [present] if present.tables else []
    last = stored[-1]
    if (last.version, last.tables) == (present.version, present.tables):
        return [*stored]
    at = present.at
    if not present.tables:  # Its lines end when it was last ranked, or when it was replaced.
        at = datetime.fromisoformat(submitted_at) if submitted_at else last.at
    return [*stored, replace(present, at=max(at, last.at))]


def _plotted_tables(points: Sequence[Point]) -> list[str]:
    """Return the overall table, with the games too if the bot was last ranked only in those."""
    ranked = [point.tables for point in points if point.tables]
    if ranked and "overall" in ranked[-1]:
        return ["overall"]
    tables = dict.fromkeys(table for each in ranked for table in each)
    return sorted(tables, key=lambda table: table != "overall")


def _plot(table: str, numbered: Sequence[tuple[int, Point]], now: datetime) -> Plot:
    numbered = list(dropwhile(lambda each: table not in each[1].tables, numbered))
    points = [point for _, point in numbered]
    standings = [point.tables[table] for point in points if table in point.tables]
    start, end = points[0].at, max(now, points[-1].at)
    seconds = max((end - start).total_seconds(), 1)
    lowest = max(2, *(standing.bots for standing in standings))

    def height(rank: int) -> float:
        return round(100 * (rank - 1) / (lowest - 1), 1)

    def place(point: Point) -> tuple[float, float | None]:
        share, standing = (point.at - start).total_seconds() / seconds, point.tables.get(table)
        x = round(_MARGIN + share * (100 - 2 * _MARGIN), 2)
        return x, height(standing.rank) if standing else None

    marks = []
    for _, run in groupby(numbered, key=lambda each: each[0]):
        own = [point for _, point in run]
        first = next((point for point in own if table in point.tables), own[0])
        marks.append(Mark(*place(first), first, has_label=False))
    gap = math.ceil((lowest - 1) / (_MOST_TICKS - 1))
    return Plot(
        table,
        _path([place(point) for point in points]),
        [(rank, height(rank)) for rank in range(1, lowest + 1, gap)],
        _labelled(marks[-_LISTED_VERSIONS:]),
        start,
        end,
        standings[0],
        standings[-1],
        has_ended=table not in points[-1].tables,
    )


def _path(places: Sequence[tuple[float, float | None]]) -> str:
    """Return a line of steps, which breaks off at each place that has no height."""
    path = ""
    for is_ranked, run in groupby(places, key=lambda place: place[1] is not None):
        stretch = list(run)
        x, y = stretch[0]
        if is_ranked:
            steps = {round(x * _MOST_STEPS / 100): f"H{x}V{y}" for x, y in stretch[1:]}
            path += f"M{x} {y}{''.join(steps.values())}"
        else:
            path += f"H{x}"
    return path if places[-1][1] is None else f"{path}H{100 - _MARGIN}"


def _labelled(marks: Sequence[Mark]) -> list[Mark]:
    """Give labels to the marks. Where two would overlap, the later one gets it."""
    labelled, last_x = [], math.inf
    for mark in reversed(marks):
        has_room = last_x - mark.x >= _LABEL_WIDTH
        last_x = mark.x if has_room else last_x
        labelled.append(mark._replace(has_label=has_room))
    return labelled[::-1]
