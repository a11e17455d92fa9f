"""This module computes a table per game, and one overall."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from statistics import fmean

from msgspec.structs import replace

from arena.rating import ladder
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
    games, played = {}, 0
    for name in settings.games:
        bots, results = tournament.bots_in(name), list(results_of(name))
        played += len(results)
        if settings.ladder:
            bots, results = ladder.linked_part(results)
        games[name] = Evidence(tournament.game(name), bots, results)
    settling = _settling(tournament, games) if settings.settle else None
    is_uneven = bool(settling) or settings.ladder
    rounds = 0 if is_uneven else settings.rounds * played / max(scheduled, 1)
    outscoring = {
        name: settling.tallies[name].estimates()
        if settling and settling.tallies[name].have_all_met()
        else game.outscoring()
        for name, game in games.items()
    }
    provisional: dict[str, set[str]] = defaultdict(set)
    most_boards = ladder.BOARDS_FOR_THE_PRIOR if settings.ladder else math.inf
    if settings.ladder:
        outscoring = {name: ladder.tempered(each) for name, each in outscoring.items()}
        provisional |= {name: ladder.provisional_bots(game) for name, game in games.items()}
    in_all = tournament.bots_in(*settings.games)
    in_all = [bot for bot in in_all if all(bot in game.bots for game in games.values())]
    overall = combined(in_all, [*outscoring.values()])
    judgement = settling.judge(overall, played == scheduled) if settling else None

    def by_rating(rows: list[Row], evidence: Estimates, judged: Judgement | None) -> Ranking:
        figures = {row.bot: row.rating for row in rows}
        if is_uneven:
            # Playing less must not lower a bot's rating, so all take the same allowance.
            allowance = 3 * sum(row.sigma for row in rows) / max(len(rows), 1)
            rows = [replace(row, rating=row.mu - allowance) for row in rows]
            figures = dict(zip(evidence.bots, evidence.means.tolist(), strict=True))
        return ranked(rows, figures, evidence, rounds, settings.baselines, judged)

    tables, by_score = {}, {}
    for name, game in games.items():
        skills = (
            fitted_skills(outscoring[name], game.observations.share_of_ties(), most_boards)
            if is_uneven
            else rate(game.bots, game.observations)
        )
        scoring = game.scoring(is_uneven)
        rows = _rows(tournament.entries, game, skills, scoring)
        rows = [replace(row, provisional=row.bot in provisional[name]) for row in rows]
        table = by_rating(rows, outscoring[name], judgement if len(games) == 1 else None)
        waiting = _waiting(tournament, [name], game.bots)
        tables[name] = replace(table, unranked=waiting)
        means = {row.bot: row.mean_score or 0 for row in rows}
        table = ranked(table.rows, means, scoring, rounds, settings.baselines)
        by_score[name] = replace(table, unranked=waiting)

    by_game = [{row.bot: row for row in table.rows} for table in tables.values()]
    rows = [_overall_row([table[bot] for table in by_game]) for bot in in_all]
    if is_uneven:
        ties = fmean(game.observations.share_of_ties() for game in games.values())
        skills = fitted_skills(overall, ties, most_boards)
        rows = [replace(row, **skills[row.bot]._asdict()) for row in rows]
    unranked = _waiting(tournament, settings.games, in_all) + _unranked(tournament)
    return Standings(
        games=tables,
        games_by_score=by_score,
        overall=replace(by_rating(rows, overall, judgement), unranked=unranked),
        head_to_head={name: game.observations.head_to_head() for name, game in games.items()},
        matches_played=played,
        matches_scheduled=scheduled,
        matches_unconfined=sum(game.unconfined for game in games.values()),
        computed_at=datetime.now(UTC).isoformat(timespec="seconds"),
        rate_by=settings.rate_by,
        timed_rounds=rounds if settings.timed and not settling else None,
        settlement=judgement and judgement.settlement,
        is_ladder=settings.ladder,
        half_widths={n: ladder.half_widths(outscoring[n]) for n in games if settings.ladder},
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
        provisional=any(row.provisional for row in own),
    )


def _waiting(tournament: Tournament, games: Sequence[str], rated: Sequence[str]) -> list[Unranked]:
    missing = set(tournament.bots_in(*games)).difference(rated)
    return [
        Unranked(entry.name, entry.owner, "it is waiting for its first boards")
        for entry in tournament.entries
        if entry.name in missing
    ]


def _unranked(tournament: Tournament) -> list[Unranked]:
    unranked = []
    for entry in tournament.entries:
        if missed := [game for game in tournament.settings.games if game not in entry.games]:
            titles = " or ".join(tournament.game(game).title for game in missed)
            unranked.append(Unranked(entry.name, entry.owner, f"it does not play {titles}"))
    return unranked
