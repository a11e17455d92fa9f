"""Fixtures that open the told cup's replays, from disk and from the live site."""

import re
from typing import NamedTuple

import pytest

from tests.support.plug_ins import packages_of
from tests.web.homes import serving
from tests.web.told_cup import play_told_cup

SYMBOLS = str.maketrans("♠♥♦♣", "SHDC")


class Move(NamedTuple):
    deal: int
    number: int
    seat: int
    action: str

    @property
    def fragment(self):
        return f"#deal={self.deal}&move={self.number}"

    @property
    def place(self):
        return f"Deal {self.deal}, move {self.number} ·"


def moves_of(board):
    deals = enumerate(board["deals"])
    return [Move(n, m, *move) for n, deal in deals for m, move in enumerate(deal["moves"])]


def text(page, selector):
    return page.locator(selector).inner_text().translate(SYMBOLS)


class Cup(NamedTuple):
    root: str
    boards: list

    def board(self, game, is_wanted=lambda board: not board["faults"]):
        return next(board for board in self.boards if board["game"] == game and is_wanted(board))

    def at_table(self, board, table):
        return next(b for b in self.boards if (b["match"], b["table"]) == (board["match"], table))

    def address(self, board):
        return f"{self.root}boards/{board['id']}.html"

    def open(self, page, board, fragment=""):
        page.goto("about:blank")  # Else a new fragment alone would be followed some time later.
        page.goto(self.address(board) + fragment)

    def move(self, game, action):
        """Returns a board without faults, and its first move that matches this pattern."""
        boards = (b for b in self.boards if b["game"] == game and not b["faults"])
        return next((b, m) for b in boards for m in moves_of(b) if re.fullmatch(action, m.action))


@pytest.fixture(scope="module")
def told(prebuilt):
    arena = prebuilt(play_told_cup)
    packages_of(arena)
    yield arena
    arena.stop_all()


@pytest.fixture(scope="module")
def static(told):
    return Cup(f"{(told.folder / 'site').as_uri()}/", told.export()[1])


@pytest.fixture(scope="module")
def live(told, static):
    return static._replace(root=serving(told)[1])


@pytest.fixture(params=["static", "live"])
def cup(request):
    return request.getfixturevalue(request.param)
