"""The rankings in each format. In every one, names and owners stay text."""

import csv
import io
import json
import re
from collections.abc import Callable

import msgspec

from arena.cli.common import table
from arena.games import GAMES
from arena.records.standings import Row, Standings
from arena.text import printable

FORMATS = ("table", "markdown", "csv", "json")

_COLUMNS: dict[str, Callable[[Row], str]] = {
    "rank": lambda row: str(row.rank),
    "bot": lambda row: row.bot,
    "owner": lambda row: printable(row.owner),
    "rating": lambda row: f"{row.rating:.2f}",
    "mu": lambda row: f"{row.mu:.2f}",
    "sigma": lambda row: f"{row.sigma:.2f}",
    "boards": lambda row: str(row.boards),
    "won-drawn-lost": lambda row: f"{row.won}-{row.drawn}-{row.lost}",
    "mean score": lambda row: "" if row.mean_score is None else f"{row.mean_score:+z.2f}",
    "faults": lambda row: str(row.faults),
}
_TEXT_COLUMNS = ("bot", "owner")


def rendered(name: str, standings: Standings, style: str) -> str:
    if style == "json":
        return _as_json(name, standings)
    if style == "csv":
        return _as_csv(standings)
    sections = {GAMES[game].title: rows for game, rows in standings.games.items()}
    if len(sections) > 1 and standings.overall:
        sections["Overall"] = standings.overall
    as_section = _markdown_section if style == "markdown" else _plain_section
    return "\n\n".join([*(as_section(*each) for each in sections.items()), *_remarks(standings)])


def _plain_section(title: str, rows: list[Row]) -> str:
    return f"{title}\n{_table(rows, 'simple', str)}"


def _markdown_section(title: str, rows: list[Row]) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", text)

    return f"## {title}\n\n{_table(rows, 'pipe', escaped)}"


def _table(rows: list[Row], style: str, escaped: Callable[[str], str]) -> str:
    shown = {header: cell for header, cell in _COLUMNS.items() if any(map(cell, rows))}
    cells = ([escaped(cell(row)) for cell in shown.values()] for row in rows)
    return table(list(shown), cells, shown.keys() - _TEXT_COLUMNS, style)


def _remarks(standings: Standings) -> list[str]:
    played, scheduled = standings.matches_played, standings.matches_scheduled
    remarks = []
    if played < scheduled:
        remarks.append(
            f"Unfinished: {played:,} of {scheduled:,} matches at {standings.computed_at}."
        )
    if standings.matches_unconfined:
        remarks.append(
            f"The sandbox was off in {standings.matches_unconfined:,} of {played:,} matches, so "
            "bots could have cheated."
        )
    return remarks


def _as_json(name: str, standings: Standings) -> str:
    whole = {"tournament": name, "sandbox": _sandbox(standings), **msgspec.to_builtins(standings)}
    return json.dumps(whole, indent=2)


def _as_csv(standings: Standings) -> str:
    def as_text(value: object) -> object:
        if isinstance(value, float):
            return f"{value:z.4f}"
        if not isinstance(value, str):
            return value
        # A spreadsheet runs a cell that starts like a formula, and some split cells at a semicolon.
        return re.sub(r'(^|;)(?=[\s"]*[=+\-@])', r"\1'", printable(value))

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["game", *Row.__struct_fields__, "sandbox"])
    for game, rows in {**standings.games, "overall": standings.overall}.items():
        for row in rows:
            writer.writerow(
                [game, *map(as_text, msgspec.structs.astuple(row)), _sandbox(standings)]
            )
    return text.getvalue().removesuffix("\n")


def _sandbox(standings: Standings) -> str:
    return "off" if standings.matches_unconfined else "on"
