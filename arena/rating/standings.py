"""This module computes a table per game, and one overall."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from arena.rating.estimates import Estimates, Groups, combined, estimate, shares, too_few_boards
from arena.rating.observations import Observations
from arena.rating.ranks import ranked
from arena.rating.skill import Skill, rate
from arena.records.games import GameInfo
from arena.records.match import MatchResult
from arena.records.settings import Entry, Tournament
from arena.records.standings import HeadToHead, Ranking, Row, Standings


class _Game(NamedTuple):
    rows: dict[str, Row]
    outscoring: Estimates
    scoring: Estimates
    head_to_head: HeadToHead


def standings_of(
    tournament: Tournament, results_of: Callable[[str], Iterable[MatchResult]], scheduled: int
) -> Standings:
    """Return the standings, where `results_of` gives the matches that count in a game."""
    confined: Counter[bool] = Counter()
    games = {
        name: _game(tournament.game(name), tournament.entries, results_of(name), confined)
        for name in tournament.settings.games
    }
    rounds = tournament.settings.rounds * confined.total() / max(scheduled, 1)
    return Standings(
        games={
            name: ranked([*game.rows.values()], lambda row: row.rating, game.outscoring, rounds)
            for name, game in games.items()
        },
        games_by_score={
            name: ranked(
                [*game.rows.values()], lambda row: row.mean_score or 0, game.scoring, rounds
            )
            for name, game in games.items()
        },
        overall=_overall(tournament.entries, list(games.values()), rounds),
        head_to_head={name: game.head_to_head for name, game in games.items()},
        matches_played=confined.total(),
        matches_scheduled=scheduled,
        matches_unconfined=confined[False],
        computed_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )


def _game(
    game: GameInfo,
    entries: Sequence[Entry],
    results: Iterable[MatchResult],
    confined: Counter[bool],
) -> _Game:
    faults: Counter[str] = Counter()

    def noting_faults() -> Iterator[MatchResult]:
        for result in results:
            confined[result.confined] += 1
            for table in result.tables:
                for bot, count in zip(table.seating, table.faults, strict=True):
                    faults[result.fixture.bots[bot]] += count
            yield result

    entries = [entry for entry in entries if game.name in entry.games]
    bots = [entry.name for entry in entries]
    observations = Observations(noting_faults(), game)
    skills = rate(bots, observations)
    groups = {names: np.array(scores) for names, scores in observations.by_group().items()}
    most = _largest_score(game, groups)
    played_out = observations.by_group(before_forfeits=True)
    scoring = estimate(
        bots,
        groups,
        unit=most if math.isfinite(most) else None,
        played_out={names: np.array(scores) for names, scores in played_out.items()},
    )
    outscoring = estimate(bots, {names: shares(each) for names, each in groups.items()}, unit=1)
    outcomes, too_few = _outcomes(bots, groups), too_few_boards(bots, groups)

    rows = {}
    for number, entry in enumerate(entries):
        bot = entry.name
        mean, reach = float(scoring.means[number]), scoring.half_width(number)
        rows[bot] = _row(
            entry,
            skills[bot],
            outcomes[bot],
            faults[bot],
            small_sample=bot in too_few,
            mean_score=min(max(mean, -most), most) if scoring.boards[number] else None,
            interval=None if reach is None else (max(mean - reach, -most), min(mean + reach, most)),
        )
    return _Game(rows, outscoring, scoring, observations.head_to_head())


def _largest_score(game: GameInfo, groups: Groups) -> float:
    """Return how far from zero a mean can be. Between two sides, the forfeit sets that."""
    most = float(-game.forfeit_score)
    is_bounded = all((abs(scores) <= most).all() for scores in groups.values())
    return most if len(game.sides) == 2 and most > 0 and is_bounded else math.inf


def _outcomes(bots: Sequence[str], groups: Groups) -> dict[str, list[int]]:
    """Return how many boards each bot won, drew and lost."""
    outcomes = {bot: np.zeros(3, dtype=int) for bot in bots}
    for names, scores in groups.items():
        second, best = np.sort(scores, axis=1)[:, -2:].T
        for bot, own in zip(names, scores.T, strict=True):
            won, lost = (own > second).sum(), (own < best).sum()
            outcomes[bot] += (won, len(own) - won - lost, lost)
    return {bot: counts.tolist() for bot, counts in outcomes.items()}


def _overall(entries: Sequence[Entry], games: Sequence[_Game], rounds: float) -> Ranking:
    rows = []
    for entry in entries:
        if all(entry.name in game.rows for game in games):
            own = [game.rows[entry.name] for game in games]
            mu = sum(row.mu for row in own) / len(own)
            sigma = math.hypot(*(row.sigma for row in own)) / len(own)
            outcomes = np.sum([(row.won, row.drawn, row.lost) for row in own], axis=0).tolist()
            rows.append(_row(entry, Skill(mu, sigma), outcomes, sum(row.faults for row in own)))
    evidence = combined([row.bot for row in rows], [game.outscoring for game in games])
    return ranked(rows, lambda row: row.rating, evidence, rounds)


def _row(
    entry: Entry,
    skill: Skill,
    outcomes: Sequence[int],
    faults: int,
    small_sample: bool = False,
    mean_score: float | None = None,
    interval: tuple[float, float] | None = None,
) -> Row:
    """Return a row that is not yet ranked."""
    won, drawn, lost = outcomes
    return Row(
        rank=0,
        rank_range=(0, 0),
        bot=entry.name,
        owner=entry.owner,
        rating=skill.rating,
        mu=skill.mu,
        sigma=skill.sigma,
        boards=won + drawn + lost,
        won=won,
        drawn=drawn,
        lost=lost,
        mean_score=mean_score,
        interval=interval,
        small_sample=small_sample,
        faults=faults,
    )
