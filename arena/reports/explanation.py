"""Why one bot is ranked above another: the figures, and a few plain sentences."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import msgspec

from arena.errors import InputError
from arena.rating.totals import FULL_WEIGHT, BotTotals
from arena.records.standings import Meeting, Row
from arena.reports.columns import rating_of
from arena.reports.rankings import Report
from arena.reports.sentences import some_of
from arena.text import counted, printable

TotalsByGame = Mapping[str, Mapping[str, BotTotals]]


class Opponent(NamedTuple):
    bot: str
    rank: int | None
    shares: tuple[float, float]
    """Each of the two bots' share of wins against it, with draws as half."""

    @property
    def lead(self) -> str:
        """Return the difference between the shares as they are shown, in whole percent."""
        upper, lower = (round(100 * share) for share in self.shares)
        return f"{upper - lower:+}" if upper != lower else "0"


class Faults(NamedTuple):
    boards: int
    share: float
    share_without: float | None
    """Its share of wins on its other boards, if it has any."""


class Explanation(NamedTuple):
    """Why one bot is above another. Each pair of figures has the upper bot's first."""

    table: str
    rows: tuple[Row, Row]
    is_clear: bool
    direct: dict[str, Meeting]
    """The upper bot's results against the lower, in each game in which they met."""
    opponents: list[Opponent]
    """The bots that both have met, in the table's order."""
    faults: tuple[Faults, Faults]
    sentences: dict[str, str]
    """By subject: the lead, luck, the direct result, the other opponents, the gap and faults."""

    def as_data(self) -> dict[str, object]:
        upper, lower = self.rows

        def by_bot(pair: Sequence[object]) -> dict[str, object]:
            return dict(zip((upper.bot, lower.bot), pair, strict=True))

        whole = {
            "game": self.table,
            "above": upper,
            "below": lower,
            "gap": upper.rating - lower.rating,
            "could_be_luck": not self.is_clear,
            "direct": self.direct,
            "common_opponents": [
                {"bot": each.bot, "rank": each.rank, "shares": by_bot(each.shares)}
                for each in self.opponents
            ],
            "faults": by_bot([each._asdict() for each in self.faults]),
            "sentences": self.sentences,
        }
        return dict(msgspec.to_builtins(whole))


def explanation_of(
    report: Report, totals: TotalsByGame, table: str, one: str, other: str
) -> Explanation:
    """Explain the order of two bots in a game or `overall`. Raise if one has no rank there."""
    if report.bracket and table == "overall":
        raise InputError("the places of a knockout follow from its bracket, and not from ratings.")
    ranking = report.ranking(table)
    places = {row.bot: place for place, row in enumerate(ranking.rows)}
    for bot in (one, other):
        if bot not in places:
            raise InputError(_why_unranked(report, table, bot))
    first, second = sorted((places[one], places[other]))
    pair = _Pair(report, totals, table, ranking.rows[first], ranking.rows[second])
    is_clear = ranking.is_clearly_ahead(first, second)
    sentences = {
        "lead": pair.lead(),
        "luck": pair.luck(is_clear),
        "direct": pair.direct_result(),
        "opponents": pair.against_others(),
        "gap": " ".join((*pair.sources(), *pair.weight_of_an_upset())),
        "faults": " ".join(pair.cost_of_faults()),
    }
    told = {subject: text for subject, text in sentences.items() if text}
    return Explanation(table, pair.rows, is_clear, pair.direct, pair.common, pair.faults, told)


def _why_unranked(report: Report, table: str, bot: str) -> str:
    standings = report.standings
    if any(each.bot == bot for each in standings.disqualified):
        return f"{bot} has no rank, since it is disqualified."
    reasons = (each.reason for each in report.ranking(table).unranked if each.bot == bot)
    where = "overall rank" if table == "overall" else f"rank in {report.played[table].title}"
    return f"{bot} has no {where}, since {printable(next(reasons, 'it does not play there'))}."


class _Pair:
    def __init__(
        self, report: Report, totals: TotalsByGame, table: str, upper: Row, lower: Row
    ) -> None:
        self.rows, self._names = (upper, lower), (upper.bot, lower.bot)
        self._report, self._table, self._all_totals = report, table, totals
        games = [*report.games] if table == "overall" else [table]
        # Overall, the games count as they do in the rating.
        self._says = {game: report.standings.says.get(game) or 1 for game in games}
        self._totals = [
            {game: totals[game][bot] for game in games if bot in totals.get(game, ())}
            for bot in self._names
        ]
        self._met = [{game: its.meetings() for game, its in own.items()} for own in self._totals]
        self._ranked = {row.bot: row for row in report.ranking(table).rows}
        self.direct = {g: met[lower.bot] for g, met in self._met[0].items() if lower.bot in met}
        self.common = sorted(self._common(), key=lambda each: (each.rank or 10**6, each.bot))
        self.faults = self._faults(0), self._faults(1)

    def lead(self) -> str:
        upper, lower = self.rows
        where = "overall" if self._table == "overall" else f"in {self._title(self._table)}"
        how = "is level with" if upper.rank == lower.rank else "is above"
        return (
            f"{upper.bot} {how} {lower.bot} {where}: rank {upper.rank} with a rating of "
            f"{rating_of(upper)}, against rank {lower.rank} with {rating_of(lower)}."
        )

    def direct_result(self) -> str:
        upper, lower = self._names
        if not self.direct:
            return (
                "They have not met, so they can be compared only by their results against others."
            )
        unit = self._report.standings.observation
        parts: list[str] = []
        for game, met in self.direct.items():
            where = f" in {self._title(game)}" if len(self._says) > 1 else ""
            won = counted(met.won, unit) if not parts else f"{met.won:,}"
            parts.append(f"won {won}, drew {met.drawn:,} and lost {met.lost:,}{where}")
        result, share = f"Against {lower}, {upper} {'; '.join(parts)}.", self._direct_share()
        if share == 0.5:
            return f"{result} So neither did better when they met."
        weighted = ", and the games count as in the rating" * (len(self.direct) > 1)
        return (
            f"{result} So {self._names[share < 0.5]} did better when they met, with "
            f"{max(share, 1 - share):.0%} of the wins. A draw counts as half a win{weighted}."
        )

    def against_others(self) -> str:
        if not self.common:
            return ""
        bots = "the one bot" if len(self.common) == 1 else f"the {len(self.common)} bots"
        return f"Against {bots} that both met, {self._side_by_side(self.common)}."

    def sources(self) -> Iterator[str]:
        upper, lower = self.rows
        if upper.rank == lower.rank:
            return
        if len(self._says) > 1:
            yield from self._sources_by_game()
            return
        upper_met, lower_met = (
            games.get(self._table, {}).keys() - self._names for games in self._met
        )
        direct = 2 * self._direct_share() - 1 if self.direct else 0
        if upper_met == lower_met and direct + _gain(self.common) > 0:
            yield self._largest_gain(direct)
        else:
            yield from self._allowing_for_opponents(upper_met == lower_met)

    def weight_of_an_upset(self) -> Iterator[str]:
        upper, lower = self.rows
        met = len({other for met in self._met[1].values() for other in met})
        if self._direct_share() < 0.5 and met > 1 and upper.rank < lower.rank:
            yield (
                f"Beating {upper.bot} counts, but that is only one of {lower.bot}'s {met} "
                "opponents."
            )

    def cost_of_faults(self) -> Iterator[str]:
        if not any(each.boards for each in self.faults):
            yield "Neither had a fault."
        for row, faults in zip(self.rows, self.faults, strict=True):
            if faults.boards:
                yield (
                    f"{row.bot} had a fault on {faults.boards:,} of its "
                    f"{counted(row.boards, 'board')}, and took {faults.share:.0%} of the wins."
                )
                if faults.share_without is not None:
                    yield f"On its boards with no fault, it took {faults.share_without:.0%}."

    def luck(self, is_clear: bool) -> str:
        upper, lower = self.rows
        gap = f"The gap of {upper.rating - lower.rating:.2f}"
        if is_clear:
            return f"{gap} is too large to put down to luck: {upper.bot} is clearly ahead."
        if upper.rank == lower.rank:
            return "They are not yet separated."
        return f"{gap} could be luck: they are not yet separated, and more play could swap them."

    def _common(self) -> Iterator[Opponent]:
        """Yield each bot that both met in the same game, with the shares over those games."""
        shares: dict[str, list[tuple[float, float, float]]] = {}
        for game, met in self._met[0].items():
            theirs = self._met[1].get(game, {})
            for bot in met.keys() & theirs.keys():
                both = (self._says[game], met[bot].share, theirs[bot].share)
                shares.setdefault(bot, []).append(both)
        for bot, games in shares.items():
            says, own, other = zip(*games, strict=True)
            rank = self._ranked[bot].rank if bot in self._ranked else None
            yield Opponent(bot, rank, (fmean(own, says), fmean(other, says)))

    def _sources_by_game(self) -> Iterator[str]:
        """Name the game that adds most to the gap, and say where it comes from there."""
        pairs, total = {}, sum(self._says.values())
        for game in self._says:
            rows = {row.bot: row for row in self._report.games[game].rows}
            if all(bot in rows for bot in self._names):
                pairs[game] = rows[self._names[0]], rows[self._names[1]]
        leads = {game: upper.rating - lower.rating for game, (upper, lower) in pairs.items()}
        if leads:
            each = [f"{lead:+z.2f} in {self._title(game)}" for game, lead in leads.items()]
            yield f"By game, {self._names[0]}'s lead in rating is {some_of(each)}."
        best = max(leads, key=lambda game: self._says[game] * leads[game], default=None)
        if best is None or leads[best] <= 0:
            if len(leads) < len(self._says):
                yield "The gap comes from games in which only one of them has been rated so far."
            return
        part = f"{self._says[best] / total:.0%} of the overall rating"
        there = " ".join(_Pair(self._report, self._all_totals, best, *pairs[best]).sources())
        yield f"{self._title(best)}, which is {part}, adds most to the gap."
        if there:
            yield f"There, {there[0].lower()}{there[1:]}"

    def _largest_gain(self, direct: float) -> str:
        lower = self.rows[1]
        higher = [each for each in self.common if (each.rank or lower.rank) < lower.rank]
        others = [each for each in self.common if each not in higher]
        if direct >= max(_gain(higher), _gain(others)):
            return "The gap comes mainly from their results against each other."
        opponents = max(higher, others, key=_gain)
        bots = "the bot" if len(opponents) == 1 else f"the {len(opponents)} bots"
        whom = f"ranked above {lower.bot}" if opponents is higher else "further down the rankings"
        return f"The gap comes mainly from {bots} {whom}: {self._side_by_side(opponents)}."

    def _allowing_for_opponents(self, met_the_same: bool) -> Iterator[str]:
        upper, lower = self._names
        first, second = self._record(0), self._record(1)
        if first is None or second is None:
            return
        (own, own_opponents), (theirs, their_opponents) = first, second
        if not met_the_same:
            yield "Their opponents were not all the same."
        yield (
            f"All told, {upper} took {own:.1%} of the wins against bots rated {own_opponents:.1f} "
            f"on average, and {lower} took {theirs:.1%} against bots rated {their_opponents:.1f}."
        )
        harder = own_opponents - their_opponents
        if harder > (self.rows[0].rating - self.rows[1].rating) / 2:
            yield f"So the main reason is that {upper} met stronger bots."
        elif own > theirs:
            yield f"So the main reason is that {upper} won more often."
        else:
            yield (
                f"That is close, and {upper} is ahead because an unexpected result moves a rating "
                "more: it beat stronger bots, or lost less often to weaker ones."
            )

    def _record(self, which: int) -> tuple[float, float] | None:
        """Return a bot's share of wins in one game, and its opponents' mean rating."""
        played = self._met[which].get(self._table, {})
        met = {bot: each for bot, each in played.items() if bot in self._ranked}
        if not met:  # On a ladder, a new version has just taken its place.
            return None
        counts = [each.won + each.drawn + each.lost for each in met.values()]
        weights = [min(count, max(FULL_WEIGHT, min(counts))) for count in counts]
        return (
            fmean([each.share for each in met.values()], weights),
            fmean([self._ranked[bot].rating for bot in met], weights),
        )

    def _faults(self, which: int) -> Faults:
        shares, without = {}, {}
        for game, totals in self._totals[which].items():
            met, own = totals.against.values(), totals.own
            compared = sum(each.won + each.drawn + each.lost for each in met)
            net = sum(each.won - each.lost for each in met)
            shares[game] = (1 + net / compared) / 2
            if clean := compared - own.compared_with_faults:
                without[game] = (1 + (net - own.net_with_faults) / clean) / 2
        boards = self.rows[which].faults
        return Faults(boards, self._mean(shares), self._mean(without) if without else None)

    def _direct_share(self) -> float:
        return round(self._mean({game: met.share for game, met in self.direct.items()}), 9)

    def _mean(self, by_game: Mapping[str, float]) -> float:
        return fmean(by_game.values(), [self._says[game] for game in by_game]) if by_game else 0.5

    def _side_by_side(self, opponents: Sequence[Opponent]) -> str:
        own, other = map(fmean, zip(*(each.shares for each in opponents), strict=True))
        places = 0 if abs(own - other) >= 0.02 else 1
        upper, lower = self._names
        return f"{upper} took {own:.{places}%} of the wins and {lower} {other:.{places}%}"

    def _title(self, game: str) -> str:
        return self._report.played[game].title


def _gain(opponents: Sequence[Opponent]) -> float:
    return sum(each.shares[0] - each.shares[1] for each in opponents)
