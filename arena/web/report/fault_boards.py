"""This module chooses the boards whose faults a static site can show in a replay."""

from functools import cache

from arena.results.boards import StoredBoard, board_in
from arena.store.results import Results
from arena.web.pages.profile import in_turn, profile_of

MAX_FAULT_BOARDS = 200


def fault_boards(results: Results) -> list[StoredBoard]:
    """Return the boards of the faults that bots' pages list, from each bot in turn."""
    entries = results.tournament.entries
    listed = in_turn(profile_of(results, entry.name).faults for entry in entries)
    is_intact = cache(results.is_intact)
    boards: list[StoredBoard] = []
    for given in dict.fromkeys(board for _, board, _ in listed):
        if len(boards) == MAX_FAULT_BOARDS:
            break
        if is_intact(given.partition("-")[0]) and (board := board_in(results, given)):
            boards.append(board)
    return boards
