"""A table for each game, and one overall, from a tournament's totals."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import reduce

from msgspec.structs import replace

from arena.rating.estimates import USUAL_REACH, Estimates, Standard, standard_of
from arena.rating.evidence import evidence_of
from arena.rating.mean_scores import MeanScores, mean_scores
from arena.rating.ranks import ranked
from arena.rating.ratings import RatedGame, Ratings, overall_ratings, rated_game, say_of
from arena.rating.settling import settlement_of, settling_standard
from arena.rating.totals import BotTotals, Own, Totals, is_provisional
from arena.records.settings import Disqualified, Tournament
from arena.records.standings import Judging, MoveTime, Ranking, Row, Standings, Unranked

_WAITING = "it is waiting for its first boards"


def rated(
    tournament: Tournament,
    totals: Totals,
    scheduled: int,
    disqualified: Sequence[Disqualified],
    judging: Judging,
) -> Standings:
    """Return the standings, as if the `disqualified` bots had never entered."""
    barred = {each.bot for each in disqualified}
    entries = tuple(entry for entry in tournament.entries if entry.name not in barred)
    tournament = replace(tournament, entries=entries)
    settings, counts = tournament.settings, totals.counts
    scheduled -= counts.void
    rounds = settings.rounds * counts.matches / max(scheduled, 1) if judging.has_even_rounds else 0
    games = _rated_games(tournament, totals, judging)
    places = judging.places_to_settle
    sequential = settling_standard(tournament, places, [*games.values()]) if places else None
    tables = _Tables(tournament, judging, rounds, sequential)

    by_rating, by_score, half_widths = {}, {}, {}
    for name, game in games.items():
        own = dict(zip(game.evidence.bots, game.evidence.own, strict=True))
        scores = mean_scores(game.evidence, tournament.game(name))
        rows = _with_scores(tables.rows(own, game.ratings), scores)
        by_rating[name] = tables.ranking(rows, game.ratings.estimates, name)
        by_score[name] = tables.ranking(rows, scores.estimates, name)
        if judging.has_newcomers:
            widths = USUAL_REACH * game.ratings.estimates.errors * game.ratings.share_per_point()
            half_widths[name] = dict(zip(game.evidence.bots, widths.tolist(), strict=True))

    overall = overall_ratings([*games.values()])
    rows = _overall_rows(tables, tournament, [*games.values()], overall)
    is_round_over = counts.matches == scheduled
    return Standings(
        games=by_rating,
        games_by_score=by_score,
        overall=tables.ranking(rows, overall.estimates),
        matches_played=counts.matches,
        matches_scheduled=scheduled,
        matches_unconfined=counts.unconfined,
        matches_void=counts.void,
        computed_at=datetime.now(UTC).isoformat(timespec="seconds"),
        rate_by=settings.rate_by,
        timed_rounds=rounds if judging.ends_mid_round else None,
        settlement=sequential
        and settlement_of(tournament, places, overall, sequential, is_round_over),
        move_times=_move_times(games),
        disqualified=tuple(disqualified),
        has_newcomers=judging.has_newcomers,
        half_widths=half_widths,
        even_rounds=rounds,
        says={name: say_of(game.evidence) for name, game in games.items()},
    )


def _rated_games(tournament: Tournament, totals: Totals, judging: Judging) -> dict[str, RatedGame]:
    games = {}
    for game in tournament.settings.games:
        played = totals.in_game(game)
        bots = _largest_linked_part(played) if judging.has_newcomers else played
        games[game] = rated_game(evidence_of(played, sorted(bots)))
    return games


def _largest_linked_part(totals: Mapping[str, BotTotals]) -> Collection[str]:
    """Return the bots that a ladder ranks. One with no link to them would blur every range."""
    parts, unseen = [], set(totals)
    while unseen:
        part = [unseen.pop()]
        for bot in part:
            if unseen:
                part += (found := unseen.intersection(totals[bot].against))
                unseen -= found
        parts.append(sorted(part))
    return max(parts, key=lambda part: (len(part), part), default=[])


class _Tables:
    def __init__(
        self, tournament: Tournament, judging: Judging, rounds: float, sequential: Standard | None
    ) -> None:
        self._tournament, self._rounds, self._sequential = tournament, rounds, sequential
        self.has_newcomers = judging.has_newcomers
        self._owners = {entry.name: entry.owner for entry in tournament.entries}

    def rows(self, totals: Mapping[str, Own], ratings: Ratings) -> dict[str, Row]:
        """Return the bots' rows, with no ranks or scores yet."""
        estimates, rows = ratings.estimates.of([*totals]), {}
        reach = self._sequential.reach if self._sequential else USUAL_REACH
        figures = zip(estimates.values.tolist(), estimates.errors.tolist(), strict=True)
        for (bot, own), (rating, error) in zip(totals.items(), figures, strict=True):
            rows[bot] = Row(
                rank=0,
                rank_range=(0, 0),
                bot=bot,
                owner=self._owners[bot],
                rating=rating,
                mu=rating,
                sigma=round(error, 9),
                boards=own.boards,
                won=own.won,
                drawn=own.drawn,
                lost=own.lost,
                mean_score=None,
                interval=None,
                small_sample=False,
                faults=own.faults,
                provisional=self.has_newcomers and is_provisional(own.boards, own.matches),
                rating_interval=(
                    round(rating - reach * error, 9),
                    round(rating + reach * error, 9),
                ),
            )
        return rows

    def ranking(self, rows: Mapping[str, Row], by: Estimates, game: str | None = None) -> Ranking:
        """Rank the rows of a game, or with none the overall ones."""
        standard = self._sequential or standard_of(by.of([*rows]))
        ranking = ranked(rows, by, standard, self._rounds, self._tournament.settings.baselines)
        return replace(ranking, unranked=[*self._unranked(rows, game)])

    def _unranked(self, rows: Collection[str], game: str | None) -> Iterator[Unranked]:
        tournament = self._tournament
        no_board = _WAITING if self.has_newcomers else "it has no results yet"
        games = [game] if game else tournament.settings.games
        for entry in tournament.entries:
            missed = [tournament.game(each).title for each in games if each not in entry.games]
            if missed and game is None:
                yield Unranked(entry.name, entry.owner, f"it does not play {' or '.join(missed)}")
            elif not missed and entry.name not in rows:
                yield Unranked(entry.name, entry.owner, no_board)


def _with_scores(rows: Mapping[str, Row], scores: MeanScores) -> dict[str, Row]:
    estimates, most, scored = scores.estimates, scores.largest, {}
    reaches = (USUAL_REACH * estimates.errors).round(9).tolist()
    for bot, mean, reach in zip(estimates.bots, estimates.values.tolist(), reaches, strict=True):
        low, mean, high = (min(max(end, -most), most) for end in (mean - reach, mean, mean + reach))
        scored[bot] = replace(
            rows[bot],
            mean_score=mean,
            interval=(low, high) if rows[bot].boards > 1 else None,
            small_sample=bot in scores.small_samples,
        )
    return scored


def _overall_rows(
    tables: _Tables, tournament: Tournament, games: Sequence[RatedGame], overall: Ratings
) -> dict[str, Row]:
    by_game = [dict(zip(game.evidence.bots, game.evidence.own, strict=True)) for game in games]
    ranked_bots = set(overall.estimates.bots).intersection(
        tournament.bots_in(*tournament.settings.games)
    )
    own = {bot: [game.get(bot, Own()) for game in by_game] for bot in sorted(ranked_bots)}
    rows = tables.rows({bot: reduce(Own.plus, each) for bot, each in own.items()}, overall)
    if tables.has_newcomers:
        for bot, row in rows.items():
            is_new = any(is_provisional(each.boards, each.matches) for each in own[bot])
            rows[bot] = replace(row, provisional=is_new)
    return rows


def _move_times(games: Mapping[str, RatedGame]) -> dict[str, dict[str, MoveTime]]:
    timed: dict[str, dict[str, list[tuple[Own, float]]]] = defaultdict(lambda: defaultdict(list))
    for name, game in games.items():
        evidence = game.evidence
        for bot, own, most in zip(
            evidence.bots, evidence.own, evidence.slowest_seconds, strict=True
        ):
            for table in (name, "overall") if own.decisions else ():
                timed[table][bot].append((own, most))
    return {
        table: {
            bot: MoveTime(
                sum(own.seconds for own, _ in each) / sum(own.decisions for own, _ in each),
                max(most for _, most in each),
            )
            for bot, each in sorted(bots.items())
        }
        for table, bots in timed.items()
    }
