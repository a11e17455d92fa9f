"""This module gives the referee all that it needs to play one of a tournament's matches."""

from collections.abc import Mapping

from arena.records.match import MatchSpec
from arena.records.settings import Fixture, Tournament
from arena.sandbox.program import Program, SandboxConfig
from arena.tournament.schedule import match_random
from arena.tournament.seatings import seatings_of


def spec_of(
    tournament: Tournament,
    programs: Mapping[str, Program],
    sandbox_config: SandboxConfig,
    fixture: Fixture,
) -> MatchSpec:
    keyed, game = match_random(tournament, fixture), tournament.game(fixture.game)
    return MatchSpec(
        fixture=fixture,
        game=game,
        programs=tuple(programs[each] for each in fixture.versions if programs),
        seatings=seatings_of(game.sides, keyed),
        boards=tournament.settings.boards[fixture.game],
        key=keyed.key,
        limits=tournament.settings.limits,
        sandbox_config=sandbox_config,
        keeps_points=tournament.settings.rate_by == "points",
    )
