"""The formats, which choose a tournament's matches and say when it is over.

Nothing else asks which kind a tournament is. To add one, write a subclass of `Staged` if each round
follows from the last, or else of `Format` with its own `pairings`, and name it in `NAMED`.
"""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from arena.errors import InputError
from arena.rating.totals import Totals
from arena.records.settings import ROUND_ROBIN, Disqualified, Settings, Tournament
from arena.records.standings import Standings
from arena.referee.replay import RecordError
from arena.text import quoted
from arena.tournament.formats.base import Format
from arena.tournament.formats.gauntlet import Gauntlet
from arena.tournament.formats.knockout import Knockout
from arena.tournament.formats.ladder import Ladder
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.formats.settle import SETTLE_RULE, Settle
from arena.tournament.formats.timed import Timed
from arena.tournament.formats.with_gauntlet import WithGauntlet
from arena.tournament.schedule import MAX_OPEN_ROUNDS, MAX_ROUNDS

NAMED: dict[str, type[Format]] = {
    ROUND_ROBIN: RoundRobin,
    "gauntlet": Gauntlet,
    "knockout": Knockout,
}
"""The formats that a file's `format` can name."""


def format_of(settings: Settings) -> type[Format]:
    """Return the format that plays a tournament with these settings."""
    if settings.format not in NAMED:
        raise InputError(
            f"this tournament has the format {quoted(settings.format)}, which is from a newer "
            "Trick Arena. Upgrade to use it."
        )
    if settings.ladder:
        return Ladder
    if (named := NAMED[settings.format]).has_stages:
        return named
    length = Settle if settings.settle else Timed if settings.timed else RoundRobin
    if named is not RoundRobin:
        return _combined(named, length)  # type: ignore[arg-type]
    return _combined(WithGauntlet, length) if settings.gauntlet else length


@cache
def _combined(matches: type[Format], length: type[Format]) -> type[Format]:
    """Return a format that plays the matches of one for as long as the other would."""
    return type(matches.__name__ + length.__name__, (matches, length), {})


def under_current_rules(settings: Settings) -> Settings:
    """Return the settings that this release gives a new plan."""
    is_round_robin = settings.format == ROUND_ROBIN and not settings.ladder
    settings = replace(settings, gauntlet=is_round_robin and bool(settings.baselines))
    return format_of(settings).under_current_rules(settings)


def check_settings(settings: Settings) -> None:
    """Raise unless an export's settings for its format are in range, whichever format it is."""
    if settings.settle_rule > SETTLE_RULE:
        raise InputError("this export was written by a newer Trick Arena. Upgrade to verify it.")
    if settings.settle < 0 or not 0 <= (settings.margin or 0) < 1:
        raise RecordError("its `settle` is out of range")
    if settings.gauntlet and not under_current_rules(settings).gauntlet:
        raise RecordError("it can have no gauntlet beside it")
    most_rounds = MAX_OPEN_ROUNDS if format_of(settings).is_open_ended else MAX_ROUNDS
    if not 0 < settings.rounds <= most_rounds:
        raise RecordError("its rounds are out of range")


def continued(settings: Settings, earlier: Settings) -> Settings:
    """Return a run's settings with what its format keeps from the last run."""
    settings = replace(settings, timed=settings.timed or earlier.timed, late=earlier.late)
    return format_of(settings).continued(settings, earlier)


def standings_of(
    tournament: Tournament,
    totals: Totals,
    scheduled: int,
    disqualified: Sequence[Disqualified] = (),
) -> Standings:
    """Return the standings, as if the `disqualified` bots had never entered."""
    from arena.rating.rater import rated  # Most commands do without numpy.

    its_format = format_of(tournament.settings)
    judging = its_format.judging(tournament.settings)
    standings = rated(tournament, totals, scheduled, disqualified, judging)
    return its_format.judged(standings, tournament, totals)
