"""How long a run will take: in a line before play, and at length for a dry run."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from arena.cli.terminal import table
from arena.errors import InputError, Warn
from arena.records.names import Names
from arena.records.settings import HOUSE, Tournament
from arena.reports.rankings import is_practice
from arena.reports.sentences import rounds_in_words, some_of
from arena.sandbox.program import MEGABYTE
from arena.text import counted
from arena.tournament.budget import Budget, boards_in_words, fitted_to, shortfall
from arena.tournament.formats import format_of
from arena.tournament.pace import Pace, Workload, workload_of
from arena.tournament.plan import Plan

GAUNTLET = (
    "Each bot also plays extra matches against the baselines, which are added during the run. They "
    "decide the column `clearly beats`."
)

_LONG_SECONDS = 3600
_LONG_TO_WAIT_SECONDS = 300
_SLOW_BUNDLED = ("search",)
_EXAMPLE_AVERAGE_SECONDS = 0.02
_TIMES_SLOWER_TO_NAME = 10


def forecast(
    plan: Plan, pace: Pace, workers: int, budget: Budget | None, warn: Warn
) -> Iterator[str]:
    if budget:
        plan = fitted_to(budget, plan, pace, workers, warn)
        if too_short := shortfall(budget, plan, pace, workers):
            if len(pace.measured()) == len(plan.tournament.entries):
                raise InputError(too_short)
            warn(
                f"{too_short} That is based on a guess at the new bots' speed, which a run would "
                "measure first."
            )
    tournament = plan.tournament
    yield (
        f"{tournament.name}: {counted(len(tournament.entries), 'bot')}, and "
        f"{len(plan.missing):,} of {counted(len(plan.schedule), 'match')} to play"
        + (
            " at first. The figures below leave out any later rounds."
            if plan.goes_beyond_schedule
            else "."
        )
    )
    if plan.change:
        is_published = not is_practice(plan.earlier) if plan.earlier else False
        yield plan.change + " A run would print its new hash." * is_published
    if plan.to_size:
        chosen = boards_in_words(tournament.settings.boards, plan.to_size)
        yield f"Boards per match: about {chosen}. The run decides once it knows the bots' speed."
    if plan.missing:
        counts = Counter(fixture.game for fixture in plan.missing)
        loads = {game: workload_of(game, count, tournament) for game, count in counts.items()}
        yield _table(tournament, loads)
        yield from _Times(plan, pace, loads, min(workers, len(plan.missing))).lines(budget)
    if budget:
        yield _reach(plan, pace, workers, budget)
    if plan.missing and tournament.settings.gauntlet:
        yield GAUNTLET
    if plan.missing and plan.format.who_plays_later:
        yield plan.format.who_plays_later
    if plan.missing:
        yield (
            "The decisions and disk space depend on how the bots bid. Their logs take extra space."
        )


def time_ahead(plan: Plan, pace: Pace, workers: int) -> Iterator[str]:
    """Yield what a run with no budget says of its length, before it plays."""
    by_bot = _seconds_by_bot(plan, pace)
    total = sum(by_bot.values())
    seconds = total / max(min(workers, len(plan.missing)), 1)
    what = "This round" if plan.format.has_stages else "It"
    bundled = plan.tournament.pins.bundled
    untimed = [bot for bot in pace.unknown() if bot not in bundled or bot in _SLOW_BUNDLED]
    untimed = [*Names(plan.tournament.pins.renamed).bots(untimed)]
    guess = (f", guessing the speed of {some_of(untimed)}") if untimed else ""
    later = f" Further rounds follow {plan.format.until}." if plan.format.has_stages else ""
    yield f"{what} should take about {_duration(seconds)}{guess}.{later}"
    if seconds > _LONG_TO_WAIT_SECONDS:
        costliest = sorted(by_bot.keys() - {HOUSE}, key=lambda bot: (-by_bot[bot], bot))[:3]
        named = [bot for bot in costliest if by_bot[bot] >= by_bot[costliest[0]] / 4]
        shares = some_of([f"{bot} ({by_bot[bot] / total:.0%})" for bot in named])
        yield f"The most time goes to {shares}."
        yield ("To end sooner with fair rankings, press Ctrl-C and add --for, as in --for 5m.")


def _table(tournament: Tournament, loads: dict[str, Workload]) -> str:
    rows = {tournament.game(game).title: load for game, load in loads.items()}
    rows["all"] = Workload(*map(sum, zip(*loads.values(), strict=True)))
    counts = ("matches", "tables", "boards", "decisions")
    cells = (
        [
            title,
            *(f"{getattr(load, count):,}" for count in counts),
            f"{load.disk_bytes / MEGABYTE:,.1f} MB",
        ]
        for title, load in rows.items()
    )
    return table(("game", *counts, "disk"), cells, (*counts, "disk"))


class _Times:
    def __init__(self, plan: Plan, pace: Pace, loads: dict[str, Workload], workers: int) -> None:
        self._tournament, self._pace = plan.tournament, pace
        self._loads, self._workers = loads, workers
        self._by_bot = _seconds_by_bot(plan, pace)

    def lines(self, budget: Budget | None) -> Iterator[str]:
        limits, loads = self._tournament.settings.limits, self._loads.values()
        likely, duration = sum(self._by_bot.values()), self._duration
        yield (
            f"About {duration(sum(load.seconds() for load in loads))} on "
            f"{counted(self._workers, 'worker')} if the bots answer at once, and "
            f"{duration(sum(load.decisions for load in loads) / 1000)} more for each millisecond "
            "that they think per move."
        )
        if measured := len(self._pace.measured()):
            bots = len(self._tournament.entries)
            some = f" ({measured} of {bots} bots have any)" if measured < bots else ""
            yield f"At the pace of the stored matches{some}, likely {duration(likely)}."
        elif len(self._pace.unknown()) < len(self._tournament.entries):
            yield f"At the pace that `submit` measured, likely {duration(likely)}."
        elif limits.average_seconds:
            yield f"Likely {duration(likely)}, if the bots use their average_seconds."
        worst = sum(load.worst_seconds(limits) for load in loads)
        yield f"At worst about {duration(worst)}, if every bot takes all that the limits allow."
        if not limits.average_seconds and limits.move_seconds > _EXAMPLE_AVERAGE_SECONDS:
            banked = replace(limits, average_seconds=_EXAMPLE_AVERAGE_SECONDS)
            bounded = duration(sum(load.worst_seconds(banked) for load in loads))
            yield (
                f"To limit that, set `average_seconds = {_EXAMPLE_AVERAGE_SECONDS}` under "
                f"[limits]: at worst about {bounded}."
            )
        (slowest, most), *others = sorted(self._by_bot.items(), key=lambda each: -each[1])
        if most > _TIMES_SLOWER_TO_NAME * others[len(others) // 2][1]:
            yield f"{slowest} alone takes {most / likely:.0%} of the likely time."
        if not budget and worst / self._workers > _LONG_SECONDS:
            yield ("To end at a set time with fair rankings, add --for, as in --for 8h.")
        if likely / self._workers > _LONG_SECONDS:
            yield from _savings(self._tournament)

    def _duration(self, seconds: float) -> str:
        return _duration(seconds / self._workers)


def _seconds_by_bot(plan: Plan, pace: Pace) -> dict[str, float]:
    """Return the likely time of the missing matches on one worker, shared among their bots."""
    by_bot: dict[str, float] = defaultdict(float)
    seats = Counter((each.game, bot) for each in plan.missing for bot in each.bots)
    sides = {game: len(plan.tournament.game(game).sides) for game in plan.tournament.settings.games}
    for (game, bot), count in seats.items():
        by_bot[bot] += count * pace.seconds(game, [bot]) / sides[game]
    return Names(plan.tournament.pins.renamed).keyed(by_bot)


def _duration(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(max(1, round(seconds)), "second")


def _savings(tournament: Tournament) -> Iterator[str]:
    if tournament.settings.rate_by == "score":
        yield '`rate_by = "points"` learns more from each decision.'
    if not format_of(tournament.settings).has_stages:
        yield (
            "If only the first places matter, `settle = 3` concentrates on the bots that could "
            "hold them."
        )


def _reach(plan: Plan, pace: Pace, workers: int, budget: Budget) -> str:
    """Return a sentence that says how much of a round robin the budget buys."""
    one_round = 0.0
    for game, count in Counter(each.game for each in plan.schedule if not each.round).items():
        one_round += count * pace.seconds(game, plan.tournament.bots_in(game))
    is_guess = not pace.measured() and not plan.tournament.settings.limits.average_seconds
    return (
        f"In {budget.as_given} there is time for about "
        + rounds_in_words(budget.seconds * workers / one_round)
        + (", if the bots answer at once." if is_guess else ".")
    )
