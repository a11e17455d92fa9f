"""A table for each game, and one overall."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from arena.rating.observations import Observations
from arena.rating.skill import Skill, rate
from arena.records.match import MatchResult
from arena.records.settings import Entry, Tournament
from arena.records.standings import Row, Standings


@dataclass
class _Tally:
    entry: Entry
    skill: Skill
    faults: int
    won: int = 0
    drawn: int = 0
    lost: int = 0
    total_score: float | None = None

    @property
    def boards(self) -> int:
        return self.won + self.drawn + self.lost


def standings_of(
    tournament: Tournament, results_of: Callable[[str], Iterable[MatchResult]], scheduled: int
) -> Standings:
    """`results_of` gives the matches that count in a game."""
    confined: Counter[bool] = Counter()
    games = {
        game: _game_tallies(
            [entry for entry in tournament.entries if game in entry.games],
            results_of(game),
            confined,
        )
        for game in tournament.settings.games
    }
    overall = [
        _overall([tallies[entry.name] for tallies in games.values()])
        for entry in tournament.entries
        if all(entry.name in tallies for tallies in games.values())
    ]
    return Standings(
        games={game: _ranked(tallies.values()) for game, tallies in games.items()},
        overall=_ranked(overall),
        matches_played=confined.total(),
        matches_scheduled=scheduled,
        matches_unconfined=confined[False],
        computed_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )


def _game_tallies(
    entries: Sequence[Entry], results: Iterable[MatchResult], confined: Counter[bool]
) -> dict[str, _Tally]:
    faults: Counter[str] = Counter()

    def noting_faults() -> Iterator[MatchResult]:
        for result in results:
            confined[result.confined] += 1
            for table in result.tables:
                for bot, count in zip(table.seating, table.faults, strict=True):
                    faults[result.fixture.bots[bot]] += count
            yield result

    observations = Observations(noting_faults())
    skills = rate((entry.name for entry in entries), observations)
    tallies = {each.name: _Tally(each, skills[each.name], faults[each.name]) for each in entries}
    for observation in observations:
        second, best = sorted(score for _, score in observation)[-2:]
        for bot, score in observation:
            tally = tallies[bot]
            tally.total_score = (tally.total_score or 0) + score
            tally.won += score > second
            tally.drawn += score == best == second
            tally.lost += score < best
    return tallies


def _overall(tallies: Sequence[_Tally]) -> _Tally:
    mu = sum(tally.skill.mu for tally in tallies) / len(tallies)
    sigma = math.hypot(*(tally.skill.sigma for tally in tallies)) / len(tallies)
    return _Tally(
        tallies[0].entry,
        Skill(mu, sigma),
        faults=sum(tally.faults for tally in tallies),
        won=sum(tally.won for tally in tallies),
        drawn=sum(tally.drawn for tally in tallies),
        lost=sum(tally.lost for tally in tallies),
    )


def _ranked(tallies: Iterable[_Tally]) -> list[Row]:
    order = sorted(tallies, key=lambda t: (not t.boards, -t.skill.rating, t.entry.name))
    return [
        Row(
            rank=rank,
            bot=tally.entry.name,
            owner=tally.entry.owner,
            rating=tally.skill.rating,
            mu=tally.skill.mu,
            sigma=tally.skill.sigma,
            boards=tally.boards,
            won=tally.won,
            drawn=tally.drawn,
            lost=tally.lost,
            mean_score=None if tally.total_score is None else tally.total_score / tally.boards,
            faults=tally.faults,
        )
        for rank, tally in enumerate(order, start=1)
    ]
