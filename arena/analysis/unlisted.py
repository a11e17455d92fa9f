"""Matches that are stored outside any tournament: a comparison's, a trial's or a person's."""

from collections.abc import Sequence

from arena.engine.game import Game
from arena.records.games import GameInfo
from arena.records.settings import Entry, Limits, Pins, Settings, Tournament
from arena.tournament.schedule import new_secret


def unlisted_tournament(
    name: str, game: Game, seed: int, limits: Limits, entries: Sequence[Entry]
) -> Tournament:
    """Return the tournament under which `Tournaments.keep_unlisted` stores such matches."""
    info = GameInfo.of(game)
    rules = {info.name: info.house_rules} if info.house_rules else {}
    settings = Settings((info.name,), 0, {}, seed, limits, rules)
    return Tournament(name, new_secret(seed), settings, (*entries,), Pins(games={info.name: info}))
