"""This module writes every page of a tournament as a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from arena.records.standings import Standings
from arena.results.boards import Listed, StoredBoard
from arena.store.results import Results
from arena.store.roster import Roster
from arena.web.pages import addresses
from arena.web.pages.rendering import STATIC_FOLDER, Masthead
from arena.web.pages.rule_sheets import rules
from arena.web.pages.site import Site
from arena.web.pages.start import start_page, starter_files
from arena.web.report.explained_pairs import explained_pairs
from arena.web.report.fault_boards import fault_boards
from arena.web.report.folder import publish
from arena.web.report.sample_boards import sample_boards

_LIVE_SCRIPTS = ("live.js", "uploads.js")


def write_report(
    results: Results, roster: Roster, standings: Standings, folder: Path, replays: int
) -> int:
    """Write the site, with `replays` boards per game, and return how many there were in all.

    Unless that is none, the boards of bots' faults are added, each at the table of its fault.
    """
    chosen = [
        board
        for game, ranking in standings.games.items()
        for board in sample_boards(results, game, ranking, replays)
    ]
    sampled = {each.id: each for board in chosen for each in board.at_every_table()}
    faulted = fault_boards(results) if replays else []
    boards = sampled | {board.id: board for board in faulted}
    masthead = Masthead.of(results.tournament, is_live=False)
    masthead = masthead._replace(is_closed=results.is_closed(), terms=results.terms())
    pairs = explained_pairs(standings)
    site = Site(results, roster, standings, masthead, replays=boards, pairs=pairs)
    settings = results.tournament.settings
    counts = {"chosen": len(chosen), "for_faults": len(boards) - len(sampled)}
    files: dict[str, Callable[[], str | bytes]] = {
        "index.html": site.leaderboard,
        "start.html": partial(start_page, masthead, settings, masthead.terms),
        "rankings.json": site.rankings,
        "boards.html": lambda: site.boards(list(map(_listed, boards.values())), **counts),
    }
    for file in STATIC_FOLDER.iterdir():
        if file.name not in _LIVE_SCRIPTS:
            files[f"static/{file.name}"] = file.read_bytes
    for address, content in starter_files(masthead, settings).items():
        files[address] = partial(bytes, content)
    for game, info in site.masthead.games.items():
        files[addresses.head_to_head_page(game)] = partial(site.head_to_head, game)
        files[addresses.rules_page(game)] = partial(rules, info, site.masthead)
    for address, entry in site.bot_pages().items():
        files[address] = partial(site.bot, entry)
    for pair in sorted(pairs):
        files[addresses.explanation_page(*pair)] = partial(site.explanation, *pair)
    for board in boards.values():
        files[addresses.replay_page(board.id)] = partial(site.replay, board)
    publish(files, folder)
    return len(chosen)


def _listed(board: StoredBoard) -> Listed:
    return Listed(board, 0, board.record().faults)
