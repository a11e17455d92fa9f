"""The bundled games and a plug-in, with and without house rules, for tests in this process."""

import random
from functools import cache

import pytest

import arena_schnapsen
from arena import games
from arena.games.location import VARIABLE
from arena.rl.encoding import encoder_of
from arena.sdk import play_table
from tests.games.random_play import _choose

HOUSE_RULES = {
    "coch": {},
    "coinche": {"deals": 3},
    "cego": {"deals": 7},
    "schnapsen": {"target": 4},
}
every_game = pytest.mark.parametrize("game", HOUSE_RULES)


@pytest.fixture(autouse=True)
def schnapsen_in_reach(monkeypatch):
    """Finds the plug-in as a bot's SDK does, also in the processes that a test starts."""
    place = f"schnapsen arena_schnapsen:GAME arena_schnapsen {arena_schnapsen.__file__}"
    monkeypatch.setenv(VARIABLE, place)
    yield
    games._load.cache_clear()
    encoder_of.cache_clear()


def varied_choice(legal, chance):
    return _choose(legal, chance, caution=3)


@cache
def views_of(game):
    """Every view of some boards under the house rules, in which many contracts come up."""
    views, chance = [], random.Random(game)

    def act(view):
        views.append(view)
        return varied_choice(view.legal, chance)

    seats = len(games.GAMES[game].seats)
    play_table(game, [act] * seats, boards=4, options=HOUSE_RULES[game])
    return views


def some_views(game, count):
    views = views_of(game)
    return random.Random(0).sample(views, count)


def all_of(view):
    """All that a bot can read from a view."""
    names = (name for name in dir(view) if not name.startswith("_"))
    facts = {name: value for name in names if not callable(value := getattr(view, name))}
    cards = games.GAMES[view.game].pack.positions
    return facts | {"order": [(view.strength(card), view.value(card)) for card in cards]}
