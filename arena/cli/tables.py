"""The rankings for people, in plain text or Markdown. Users' text stays text."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from tabulate import DataRow, TableFormat, tabulate

from arena.cli.bracket import bracket_lines, sentence_on
from arena.cli.terminal import Screen, columns_in, table
from arena.records.standings import HeadToHead, Row
from arena.reports.columns import Column, Need, columns_of, marks_of, short_labels
from arena.reports.rankings import Report
from arena.reports.sentences import caveats, notes_on, verdict

_GAP = "  "
_PLAIN = TableFormat(None, None, None, None, DataRow("", _GAP, ""), DataRow("", _GAP, ""), 0, None)
_SHORTEST_NAME, _NAME_IN_MATRIX = 12, 16
_SHORTEST_BAR, _LONGEST_BAR = 10, 30
_SMALL_SAMPLE = (
    "* This interval is unreliable: there are too few boards, or a few extreme scores dominate."
)
_MATRIX = (
    "Head to head: the row's share of wins against the column, in percent. A draw is half a win."
)
_KEY = (
    "± is the 95% interval. Range gives the ranks that a bot could hold, allowing for luck. Bots "
    "between two lines are a group, and are not yet separated: their order may be luck. `arena "
    "explain A B` says why A is above B, and `arena rankings --wide` has more columns."
)


def as_text(report: Report, screen: Screen, wide: bool = False) -> str:
    has_rows = any(report.ranking(key).rows for key in report.titles) and not report.bracket
    parts = [
        styled_notices(report, screen),
        bracket_lines(report, report.bracket, screen) if report.bracket else (),
        *(_section(report, key, screen, wide) for key in report.titles),
        map(screen.wrapped, verdict(report.standings)),
        [screen.styled(screen.wrapped(_KEY), dim=True)] * (has_rows and not wide),
        map(screen.wrapped, _hashes(report)),
    ]
    return "\n\n".join(filter(None, map("\n".join, parts)))


def last_table(report: Report, screen: Screen) -> str:
    """Return only the table that decides: the overall one, or that of the only game."""
    parts = [
        styled_notices(report, screen),
        _section(report, [*report.titles][-1], screen, wide=False),
    ]
    return "\n\n".join(filter(None, map("\n".join, parts)))


def as_markdown(report: Report) -> str:
    parts = [*map(_escaped, _notices(report))]
    if bracket := report.bracket:
        for stage in bracket.in_order():
            ties = (f"- {_escaped(sentence_on(tie, bracket, report))}" for tie in stage.ties)
            parts += [f"## {stage.title}", "\n".join(ties)]
    for key, title in report.titles.items():
        parts.append(f"## {_escaped(title)}")
        if rows := report.ranking(key).rows:
            columns = [_named(column, {}) for column in columns_of(report, key)]
            cells = ([_escaped(column.cell(row)) for column in columns] for row in rows)
            numbers = [column.heading for column in columns if column.is_number]
            parts.append(table([column.heading for column in columns], cells, numbers, "pipe"))
            parts += map(_escaped, _small_samples(rows, columns))
        parts += map(_escaped, notes_on(report, key))
        if (meetings := report.head_to_head.get(key)) is not None:
            parts += [_MATRIX, _matrix(rows, meetings, _escaped, "pipe")]
    return "\n\n".join([*parts, *map(_escaped, verdict(report.standings)), *_hashes(report)])


def _notices(report: Report) -> Iterator[str]:
    """Yield what is said first. The site knows more of a ladder's state, and has its own words."""
    if report.notice:
        yield report.notice
    yield from caveats(report, "--redo")


def styled_notices(report: Report, screen: Screen) -> Iterator[str]:
    return (screen.styled(screen.wrapped(each), "yellow") for each in _notices(report))


def _section(report: Report, key: str, screen: Screen, wide: bool) -> Iterator[str]:
    yield screen.styled(screen.wrapped(report.titles[key]), bold=True)
    if rows := report.ranking(key).rows:
        columns = columns_of(report, key)
        shown = [_named(each, {}) for each in columns] if wide else _fitted(report, key, screen)
        yield _table(rows, shown, screen)
        yield from map(screen.wrapped, _small_samples(rows, shown))
    yield from map(screen.wrapped, notes_on(report, key))
    if (meetings := report.head_to_head.get(key)) is not None:
        yield f"\n{screen.wrapped(_MATRIX)}"
        matrix = _matrix(rows, meetings)
        fits = columns_in(matrix.partition("\n")[0]) <= screen.width
        yield matrix if fits else _numbered_matrix(rows, meetings)


def _fitted(report: Report, key: str, screen: Screen) -> list[Column]:
    """Return the columns that fit, taken in order of need. On a terminal, one is a bar."""
    rows, columns = report.ranking(key).rows, columns_of(report, key)

    def width(column: Column) -> int:
        return len(_GAP) + max(map(columns_in, (column.heading, *map(column.cell, rows))))

    needed = [column for column in columns if column.need is Need.ALWAYS]
    names, labels = [row.bot for row in rows], {}
    for longest in range(max(_SHORTEST_NAME, *map(len, names)), _SHORTEST_NAME - 1, -1):
        labels = short_labels(names, longest)
        room = screen.width + len(_GAP) - sum(width(_named(each, labels)) for each in needed)
        if room >= 0:
            break
    has_ratings = any(column.key == "rating" for column in needed)
    has_bar = screen.is_terminal and has_ratings and room >= _SHORTEST_BAR + 2
    bar = min(max(_SHORTEST_BAR, (screen.width - 40) // 4), room - len(_GAP), _LONGEST_BAR)
    room -= has_bar * (bar + len(_GAP))
    for column in sorted(columns, key=lambda column: column.need):
        if Need.ALWAYS < column.need < Need.WIDE_ONLY and width(column) <= room:
            needed.append(column)
            room -= width(column)
    shown = [_named(column, labels) for column in columns if column in needed]
    if has_bar:
        place = [column.key for column in shown].index("range")
        shown.insert(place, _bar(rows, min(bar + room, _LONGEST_BAR)))
    return shown


def _named(column: Column, labels: dict[str, str]) -> Column:
    """Give the column of names their marks, and their `labels` if they have any."""

    def name(row: Row) -> str:
        return " ".join([labels.get(row.bot, row.bot), *(f"({mark})" for mark in marks_of(row))])

    return column._replace(cell=name) if column.key == "bot" else column


def _bar(rows: Sequence[Row], width: int) -> Column:
    """Return a column that draws each rating as a dot, and its interval as a line."""
    ends = [end for row in rows for end in row.rating_interval or [row.rating]]
    low, span = min(ends), max(max(ends) - min(ends), 1e-9)

    def bar(row: Row) -> str:
        left, right = row.rating_interval or (row.rating, row.rating)
        start, dot, end = (round((x - low) / span * (width - 1)) for x in (left, row.rating, right))
        return f"{'·' * start}{'━' * (dot - start)}●{'━' * (end - dot)}".ljust(width, "·")

    return Column("bar", "", "", bar, Need.HIGH, is_number=False)


def _table(rows: Sequence[Row], columns: Sequence[Column], screen: Screen) -> str:
    def cell(column: Column, row: Row) -> str:
        text = column.cell(row)
        if column.key == "bar":
            parts = re.split("([━●]+)", text)
            return "".join(
                screen.styled(p, None if "·" in p else "cyan", dim="·" in p) for p in parts
            )
        if column.key == "faults" and row.faults:
            return screen.styled(text, "red")
        is_main = column.key in ("rank", "bot", "rating")
        return screen.styled(text, bold=is_main and row.rank <= 3 and not row.baseline)

    cells = [[each.heading for each in columns], *([cell(c, row) for c in columns] for row in rows)]
    aligned = ["right" if column.is_number else "left" for column in columns]
    heading, *lines = tabulate(cells, (), _PLAIN, disable_numparse=True, colalign=aligned).split(
        "\n"
    )
    width = max(columns_in(re.sub("\x1b[^m]*m", "", line)) for line in (heading, *lines))
    rule = screen.styled(("─" if screen.is_terminal else "-") * width, dim=True)
    groups = groupby(zip(rows, lines, strict=True), key=lambda each: each[0].group)
    blocks = ("\n".join(line for _, line in group) for _, group in groups)
    return f"\n{rule}\n".join([heading, *blocks])


def _small_samples(rows: Sequence[Row], columns: Sequence[Column]) -> list[str]:
    is_shown = any(column.key == "interval" for column in columns)
    return [_SMALL_SAMPLE] * (is_shown and any(row.small_sample for row in rows))


def _matrix(
    rows: Sequence[Row],
    meetings: HeadToHead,
    escaped: Callable[[str], str] = str,
    style: str = "simple",
) -> str:
    names = [escaped(row.bot) for row in rows]
    lines = ([name, *line] for name, line in zip(names, _shares(rows, meetings), strict=True))
    return table(["", *names], lines, names, style)


def _numbered_matrix(rows: Sequence[Row], meetings: HeadToHead) -> str:
    """Return the matrix with a number for each column's bot, where names would not fit."""
    numbers = [str(number) for number in range(1, len(rows) + 1)]
    labels = short_labels([row.bot for row in rows], _NAME_IN_MATRIX)
    lines = zip(numbers, rows, _shares(rows, meetings), strict=True)
    cells = [["", "", *numbers], *([number, labels[row.bot], *line] for number, row, line in lines)]
    aligned = ["right", "left", *["right"] * len(rows)]
    return tabulate(cells, (), _PLAIN, disable_numparse=True, colalign=aligned)


def _shares(rows: Sequence[Row], meetings: HeadToHead) -> Iterator[list[str]]:
    for row in rows:
        met = (meetings.get(row.bot, {}).get(other.bot) for other in rows)
        yield [f"{100 * each.share:.0f}" if each else "" for each in met]


def _hashes(report: Report) -> Iterator[str]:
    if report.shows_hash:
        yield f"Hash of the secret: {report.secret_hash}"
    if report.secret:
        yield f"Secret: {report.secret}"


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", text)
