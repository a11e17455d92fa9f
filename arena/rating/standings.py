"""This module computes a table per game, and one overall."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from statistics import fmean

from msgspec.structs import replace

from arena.rating.estimates import Estimates, combined
from arena.rating.evidence import Evidence
from arena.rating.fitted_skill import fitted_skills
from arena.rating.observations import Outcome
from arena.rating.ranks import ranked
from arena.rating.settling import Judgement, Settling
from arena.rating.skill import Skill, rate
from arena.records.match import MatchResult
from arena.records.settings import Entry, Tournament
from arena.records.standings import Ranking, Row, Standings, Unranked


def standings_of(
    tournament: Tournament, results_of: Callable[[str], Iterable[MatchResult]], scheduled: int
) -> Standings:
    """Return the standings, where `results_of` gives the matches that count in a game."""
    settings = tournament.settings
    games = {
        name: Evidence(tournament.game(name), tournament.bots_in(name), results_of(name))
        for name in settings.games
    }
    played = sum(len(game.observations.outcomes) for game in games.values())
    settling = _settling(tournament, games) if settings.settle else None
    rounds = 0 if settling else settings.rounds * played / max(scheduled, 1)
    outscoring = {
        name: settling.tallies[name].estimates()
        if settling and settling.tallies[name].have_all_met()
        else game.outscoring()
        for name, game in games.items()
    }
    in_all = tournament.bots_in(*settings.games)
    overall = combined(in_all, [*outscoring.values()])
    judgement = settling.judge(overall, played == scheduled) if settling else None

    def by_rating(rows: list[Row], evidence: Estimates, judged: Judgement | None) -> Ranking:
        figures = {row.bot: row.rating for row in rows}
        if settling:
            # Playing less must not lower a bot's rating, so all take the same allowance.
            allowance = 3 * sum(row.sigma for row in rows) / max(len(rows), 1)
            rows = [replace(row, rating=row.mu - allowance) for row in rows]
            figures = dict(zip(evidence.bots, evidence.means.tolist(), strict=True))
        return ranked(rows, figures, evidence, rounds, settings.baselines, judged)

    tables, by_score = {}, {}
    for name, game in games.items():
        skills = (
            fitted_skills(outscoring[name], game.observations.share_of_ties())
            if settling
            else rate(game.bots, game.observations)
        )
        scoring = game.scoring(is_uneven=bool(settling))
        rows = _rows(tournament.entries, game, skills, scoring)
        tables[name] = by_rating(rows, outscoring[name], judgement if len(games) == 1 else None)
        means = {row.bot: row.mean_score or 0 for row in rows}
        by_score[name] = ranked(tables[name].rows, means, scoring, rounds, settings.baselines)

    by_game = [{row.bot: row for row in table.rows} for table in tables.values()]
    rows = [_overall_row([table[bot] for table in by_game]) for bot in in_all]
    if settling:
        ties = fmean(game.observations.share_of_ties() for game in games.values())
        skills = fitted_skills(overall, ties)
        rows = [replace(row, **skills[row.bot]._asdict()) for row in rows]
    return Standings(
        games=tables,
        games_by_score=by_score,
        overall=replace(by_rating(rows, overall, judgement), unranked=_unranked(tournament)),
        head_to_head={name: game.observations.head_to_head() for name, game in games.items()},
        matches_played=played,
        matches_scheduled=scheduled,
        matches_unconfined=sum(game.unconfined for game in games.values()),
        computed_at=datetime.now(UTC).isoformat(timespec="seconds"),
        rate_by=settings.rate_by,
        timed_rounds=rounds if settings.timed and not settling else None,
        settlement=judgement and judgement.settlement,
    )


def _settling(tournament: Tournament, games: Mapping[str, Evidence]) -> Settling:
    """Go through the rounds as the run did, since who contended in each decides what counts."""
    rounds: dict[int, list[tuple[str, Outcome]]] = defaultdict(list)
    for name, game in games.items():
        for outcome in game.observations.outcomes:
            rounds[outcome.round].append((name, outcome))
    settling = Settling(tournament)
    for number in sorted(rounds):
        if number:
            settling.look()
        for name, outcome in rounds[number]:
            settling.add(name, outcome)
    return settling


def _rows(
    entries: Sequence[Entry], game: Evidence, skills: Mapping[str, Skill], scoring: Estimates
) -> list[Row]:
    """Return a game's rows, not yet ranked."""
    owners = {entry.name: entry.owner for entry in entries}
    tallies, most = game.tallies(), game.largest_score
    rows = []
    for number, bot in enumerate(game.bots):
        mean, reach = float(scoring.means[number]), scoring.half_width(number)
        won, drawn, lost = tallies[bot]
        interval = None if reach is None else (max(mean - reach, -most), min(mean + reach, most))
        row = Row(
            rank=0,
            rank_range=(0, 0),
            bot=bot,
            owner=owners[bot],
            rating=skills[bot].rating,
            mu=skills[bot].mu,
            sigma=skills[bot].sigma,
            boards=game.boards[bot],
            won=won,
            drawn=drawn,
            lost=lost,
            mean_score=min(max(mean, -most), most) if game.boards[bot] else None,
            interval=interval,
            small_sample=bot in game.too_few,
            faults=game.faults[bot],
        )
        rows.append(row)
    return rows


def _overall_row(own: Sequence[Row]) -> Row:
    mu = sum(row.mu for row in own) / len(own)
    skill = Skill(mu, math.hypot(*(row.sigma for row in own)) / len(own))
    counts = ("boards", "won", "drawn", "lost", "faults")
    return replace(
        own[0],
        rating=skill.rating,
        **skill._asdict(),
        **{count: sum(getattr(row, count) for row in own) for count in counts},
        mean_score=None,
        interval=None,
        small_sample=False,
    )


def _unranked(tournament: Tournament) -> list[Unranked]:
    unranked = []
    for entry in tournament.entries:
        if missed := [game for game in tournament.settings.games if game not in entry.games]:
            titles = " or ".join(tournament.game(game).title for game in missed)
            unranked.append(Unranked(entry.name, entry.owner, f"it does not play {titles}"))
    return unranked
