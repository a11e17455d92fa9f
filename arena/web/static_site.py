"""A tournament's pages as a folder of files, with a choice of its boards and pairs of bots."""

import heapq
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path

from arena.analysis.boards import Listed, StoredBoard, board_in
from arena.analysis.deciding_board import deciding_boards
from arena.errors import InputError
from arena.records.match import MatchResult
from arena.records.standings import Ranking, Standings
from arena.store.results import Results
from arena.store.roster import Roster
from arena.text import quoted
from arena.web.pages import addresses
from arena.web.pages.bot_page import interleaved, profile_of
from arena.web.pages.manual import rule_sheet_page
from arena.web.pages.rendering import STATIC_FOLDER, Masthead
from arena.web.pages.replay_view import last_fault
from arena.web.pages.site import Site
from arena.web.pages.start import start_page, starter_files

MAX_FAULT_BOARDS = 200
MAX_PAIRS = 2000
LIST_NAME = ".arena-report"

_UNUSED_SCRIPTS = ("live.js", "uploads.js", "lone.js")
_BRACKET_FILES = ("bracket.css", "bracket.js")


def write_report(
    results: Results, roster: Roster, standings: Standings, folder: Path, replays: int
) -> int:
    """Write the site, with `replays` boards per game, and return how many there were in all.

    Unless that is none, the boards of bots' faults are added, each at the table of its fault.
    A knockout's deciding boards are always added.
    """
    chosen = [
        board
        for game, ranking in standings.games.items()
        for board in _sample_boards(results, game, ranking, replays)
    ]
    sampled = {each.id: each for board in chosen for each in board.at_every_table()}
    faulted = _fault_boards(results) if replays else []
    faulted += _earlier_faults(sampled.values())
    deciding = deciding_boards(results, standings.bracket) if standings.bracket else {}
    for_faults = {board.id: board for board in faulted if board.id not in sampled}
    boards = sampled | for_faults | {board.id: board for board in deciding.values()}
    masthead = Masthead.of(results, is_live=False)
    pairs = explained_pairs(standings)
    site = Site(results, roster, standings, masthead, replays=boards, pairs=pairs)
    settings = results.tournament.settings
    counts = {"chosen": len(chosen), "for_faults": len(for_faults), "deciding": len(deciding)}
    files: dict[str, Callable[[], str | bytes]] = {
        "index.html": site.leaderboard,
        "start.html": partial(start_page, masthead, settings),
        "rankings.json": site.rankings,
        "boards.html": lambda: site.boards(list(map(_listed, boards.values())), **counts),
    }
    if standings.bracket:
        files["bracket.html"] = site.bracket
    unused = _UNUSED_SCRIPTS if standings.bracket else (*_UNUSED_SCRIPTS, *_BRACKET_FILES)
    for file in STATIC_FOLDER.iterdir():
        if file.name not in unused:
            files[f"static/{file.name}"] = file.read_bytes
    for address, content in starter_files(masthead, settings).items():
        files[address] = partial(bytes, content)
    for game, info in site.masthead.games.items():
        files[addresses.head_to_head_page(game)] = partial(site.head_to_head, game)
        files[addresses.rules_page(game)] = partial(rule_sheet_page, info, site.masthead)
    for address, entry in site.bot_pages().items():
        files[address] = partial(site.bot, entry)
    for pair in sorted(pairs):
        files[addresses.explanation_page(*pair)] = partial(site.explanation, *pair)
    for board in boards.values():
        files[addresses.replay_page(board.id)] = partial(site.replay, board)
    publish(files, folder)
    return len({(each.match.fixture.id, each.number) for each in (*chosen, *deciding.values())})


def _listed(board: StoredBoard) -> Listed:
    return Listed(board, 0, board.record().faults)


def _sample_boards(results: Results, game: str, ranking: Ranking, count: int) -> list[StoredBoard]:
    """Return the boards whose tables differed most, from the best bots' matches in turn."""
    ranks = {row.bot: row.rank for row in ranking.rows}

    def standing(match: MatchResult) -> int:
        return sum(ranks.get(bot, len(ranks)) for bot in match.fixture.bots)

    barred = {each.bot for each in results.disqualified()}
    fair = (match for match in results.counting(game) if barred.isdisjoint(match.fixture.bots))
    matches = heapq.nsmallest(count, fair, key=standing)
    matches = [match for match in matches if results.is_intact(match.fixture.id)]
    return list(islice(interleaved(_by_swing(results, match) for match in matches), count))


def _by_swing(results: Results, match: MatchResult) -> Iterator[StoredBoard]:
    def swing(number: int) -> float:
        by_seat = zip(*(table.scores[number] for table in match.tables), strict=True)
        return float(max(max(scores) - min(scores) for scores in by_seat))

    for number in sorted(range(len(match.tables[0].scores)), key=swing, reverse=True):
        yield StoredBoard(results, match, 0, number)


def _fault_boards(results: Results) -> list[StoredBoard]:
    """Return the boards of the faults that bots' pages list, from each bot in turn."""
    entries = results.tournament.entries
    listed = interleaved(profile_of(results, entry.name).faults for entry in entries)
    is_intact = cache(results.is_intact)
    boards: list[StoredBoard] = []
    for given in dict.fromkeys(board for _, board, _ in listed):
        if len(boards) == MAX_FAULT_BOARDS:
            break
        if is_intact(given.partition("-")[0]) and (board := board_in(results, given)):
            boards.append(board)
    return boards


def _earlier_faults(boards: Iterable[StoredBoard]) -> Iterator[StoredBoard]:
    """Yield the boards to which these link, where a seat was not started again."""
    for board in boards:
        if not any(board.match.tables[board.table].faults):
            continue
        reports = board.reports()
        for seat in sorted({fault.seat for fault in board.record().faults}):
            earlier = last_fault(board, reports[seat])
            if earlier and (found := board_in(board.results, earlier)):
                yield found


def explained_pairs(standings: Standings) -> set[tuple[str, str]]:
    """Return every pair of names, sorted, or in a large field those nearest in rank."""
    tables = (standings.overall, *standings.games.values())
    bots = [*dict.fromkeys(row.bot for table in tables for row in table.rows)]

    def nearest_first() -> Iterator[tuple[str, str]]:
        for distance in range(1, len(bots)):
            for upper, lower in zip(bots, bots[distance:], strict=False):
                yield min(upper, lower), max(upper, lower)

    return set(islice(nearest_first(), MAX_PAIRS))


def publish(files: Mapping[str, Callable[[], str | bytes]], folder: Path) -> None:
    """Write the files to a folder, in which only an earlier report's files are replaced."""
    earlier = _earlier_files(folder)
    for name in files.keys() - earlier:
        if os.path.lexists(folder / name):
            raise InputError(
                f"{quoted(str(folder / name))} is in the way, and is not from an earlier "
                "report. To use this folder, move it.",
                hint="Name another folder with --out.",
            )
    folder.mkdir(parents=True, exist_ok=True)
    _write_list(folder, {*earlier, *files})  # First, so that an interrupted report can be redone.
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        made = content()
        (folder / name).write_bytes(made.encode() if isinstance(made, str) else made)
    for name in earlier - files.keys():
        (folder / name).unlink()
        with suppress(OSError):  # It still has other files.
            (folder / name).parent.rmdir()
    _write_list(folder, files)


def _earlier_files(folder: Path) -> set[str]:
    if not os.path.lexists(folder):
        return set()
    if not (folder / LIST_NAME).is_file():
        if folder.is_dir() and not any(folder.iterdir()):
            return set()
        raise InputError(
            f"{quoted(str(folder))} is neither an empty folder nor an earlier report.",
            hint="Name another folder with --out.",
        )
    listed = (folder / LIST_NAME).read_text("utf-8", errors="replace").splitlines()
    # The list could have been edited, so it counts only for plain files found inside the folder.
    found = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return {path.relative_to(folder).as_posix() for path in found}.intersection(listed)


def _write_list(folder: Path, names: Iterable[str]) -> None:
    (folder / LIST_NAME).write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")
