"""What is said above and below the tables of rankings."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from arena.records.standings import Ranking, Row, Standings, Unranked
from arena.reports.bracket import SHOW
from arena.reports.rankings import Report
from arena.text import counted, printable
from arena.tournament.deadline import time_in_words

PROVISIONAL = "A provisional bot has played too little for its place to mean much."

_MOST_NAMED = 6
_MOST_IN_DOUBT = 1 / 3 + 1e-9
_MOST_TIMES = 100


class UnrankedSentence(NamedTuple):
    """A sentence in parts, so that the site can make each name a link."""

    opening: str
    bots: list[tuple[Unranked, str]]
    """Each bot, with the words that follow its name."""

    def __str__(self) -> str:
        return self.opening + "".join(each.bot + words for each, words in self.bots)


def caveats(report: Report, redo_option: str | None = None) -> Iterator[str]:
    """Yield the states that change how to read the tables. The terminal gives its `redo_option`."""
    if unfinished := progress_caveat(report.standings):
        yield unfinished
    yield from fairness_caveats(report.standings, redo_option)


def progress_caveat(standings: Standings) -> str | None:
    """Say how much was played, unless that is simply the whole schedule."""
    played, scheduled = standings.matches_played, standings.matches_scheduled
    when = time_in_words(standings.computed_at, seconds=False)
    if standings.timed_rounds is not None:
        part = rounds_in_words(standings.timed_rounds)
        return f"Played until the time ran out: {counted(played, 'match')}, or {part}."
    if played < scheduled and (standings.settlement or standings.bracket):
        return f"Unfinished: {counted(played, 'match')} at {when}, partway into a round."
    if played < scheduled:
        return f"Unfinished: {played:,} of {scheduled:,} matches at {when}."
    return None


def fairness_caveats(standings: Standings, redo_option: str | None = None) -> Iterator[str]:
    """Yield what was disqualified, played with no sandbox, or played again."""
    played = standings.matches_played
    for each in standings.disqualified:
        yield printable(
            f"Disqualified: {each.bot}, whose matches are left out of every rating. Reason: "
            f"{each.reason}"
        )
    if standings.matches_unconfined:
        yield (
            f"The sandbox was off in {standings.matches_unconfined:,} of {played:,} matches, so "
            "bots could have cheated."
        )
    if for_faults := [each for each in standings.redone if each.bots]:
        matches = len({each.match for each in for_faults})
        bots = ", ".join(sorted({bot for each in for_faults for bot in each.bots}))
        repeats = f", {len(for_faults):,} times in all" if len(for_faults) > matches else ""
        means = f" with {redo_option}" if redo_option else ""
        yield (
            f"Redone: {counted(matches, 'match')} with faults of {bots}, played again{means} "
            f"on the same deals{repeats}."
        )
    if for_damage := {each.match for each in standings.redone if not each.bots}:
        yield f"Redone: {counted(len(for_damage), 'match')} whose record was damaged."


def notes_on(report: Report, table: str) -> Iterator[str]:
    """Yield what is said below the table of a game, or the `overall` one."""
    yield from remarks_on(report, table)
    yield from map(str, unranked_bots(report.ranking(table).unranked))
    if any(row.provisional for row in report.ranking(table).rows):
        yield PROVISIONAL
    if report.ranking(table).undecided and table == [*report.titles][-1]:
        yield (
            "Under `clearly beats`, a ? means that it is not yet known either way. That column "
            "counts only a bot's own matches against the baseline, so it can disagree with the "
            "ratings."
        )
    if table == "overall" and report.by_score and not report.bracket:
        yield (
            "The overall rankings are ordered by rating, since the scores of different games do "
            "not add up."
        )


def remarks_on(report: Report, table: str) -> Iterator[str]:
    """Yield what a reader needs to know of a table's order."""
    if report.bracket:
        yield SHOW
        return
    yield from who_is_level(report.ranking(table))
    if table == "overall":
        yield from weights_of_games(report)


def weights_of_games(report: Report) -> Iterator[str]:
    """Yield how much each game counts overall, unless they count the same."""
    says = report.standings.says
    if len(set(says.values())) > 1:
        shares = [
            f"{report.played[game].title} {say / sum(says.values()):.0%}"
            for game, say in says.items()
        ]
        yield (
            f"Each game's weight in this rating: {', '.join(shares)}. A game counts less while it "
            f"has few {report.standings.observation}s."
        )


def too_little_play(standings: Standings) -> str | None:
    """Say if the play could not tell the field apart, and how much more would."""
    overall, rounds = standings.overall, standings.even_rounds
    if standings.bracket:
        return None
    if len(overall.rows) < 2:
        return "too few boards were played to rank two bots overall."
    if overall.share_in_doubt <= _MOST_IN_DOUBT:
        return None
    found = (
        f"too few boards were played to tell the bots apart: {overall.share_in_doubt:.0%} of the "
        "pairs of bots are not yet separated."
    )
    times = overall.times_the_play
    if not overall.ahead:  # It was closed before schema 8.
        return found
    if times is None or times > _MOST_TIMES:
        if 0 < rounds < 1:
            return f"{found} It would take at least the rest of the round."
        return (
            f"{found} The gaps are too small to say how many more are needed: some bots may be "
            "equal."
        )
    more = f", or {rounds_in_words(_rounded_up(rounds * (times - 1)))} more," if rounds else ""
    return (
        f"{found} About {_rounded_up(times):g} times as many boards{more} would separate most of "
        "them."
    )


def who_is_level(ranking: Ranking) -> Iterator[str]:
    """Yield which bots share a group, and which neighbours in two groups are close."""
    needed = {pair.bots: pair.more_rounds for pair in ranking.unsettled}
    level = []
    for _, rows in groupby(ranking.rows, key=lambda row: row.group):
        if len(group := list(rows)) > 1:
            rounds = [needed.pop(pair, None) for pair in pairwise(row.bot for row in group)]
            more_rounds = max(filter(None, rounds)) if all(rounds) else None
            level.append(_group(group, more_rounds, len(ranking.rows)))
    if level:
        yield f"Not yet separated: {'; '.join(level)}."
    if needed:
        pairs = [f"{upper} and {lower}" for upper, lower in needed]
        if len(pairs) > _MOST_NAMED:
            pairs[_MOST_NAMED - 1 :] = [f"{len(pairs) - _MOST_NAMED + 1} more such pairs"]
        yield f"A line divides these, but their order could still be luck: {'; '.join(pairs)}."


def unranked_bots(unranked: Sequence[Unranked]) -> Iterator[UnrankedSentence]:
    """Yield a sentence for each reason why some bots have no rank."""
    for reason in dict.fromkeys(each.reason for each in unranked):
        bots = [each for each in unranked if each.reason == reason]
        if len(bots) == 1:
            opening, endings = "Unranked: ", [f", since {printable(reason)}."]
        else:
            opening = f"Each of these is unranked, since {printable(reason)}: "
            endings = [", "] * (len(bots) - 1) + ["."]
        owners = (f" ({printable(each.owner)})" if each.owner else "" for each in bots)
        words = (owner + ending for owner, ending in zip(owners, endings, strict=True))
        yield UnrankedSentence(opening, list(zip(bots, words, strict=True)))


def verdict(standings: Standings) -> list[str]:
    """Return a heading and a line per place that `settle` asks for, or nothing without it."""
    if (settlement := standings.settlement) is None or not settlement.places:
        return []
    places = settlement.places
    asked = "The first place" if len(places) == 1 else f"The first {len(places)} places"
    asked += " overall" if len(standings.games) > 1 else ""
    asked += (
        ", not counting baselines," if any(row.baseline for row in standings.overall.rows) else ""
    )
    state = "settled" if settlement.settled else "not settled"
    lines = [f"{asked} {'is' if len(places) == 1 else 'are'} {state}:"]
    for number, place in enumerate(places, start=1):
        doubts = [f"not yet separated from {some_of(place.open)}"] if place.open else []
        if place.even:
            margin = f"{100 * settlement.margin:g}% of the {standings.observation}s"
            doubts.append(f"even with {some_of(place.even)} (within {margin})")
        lines.append(f"{number}. {place.bot}{', ' * bool(doubts)}{'; '.join(doubts)}")
    return lines


def rounds_in_words(rounds: float) -> str:
    if rounds < 1:
        return f"{100 * rounds:.3g}% of a round"
    return f"{rounds:.1f} rounds" if rounds < 10 and rounds % 1 else counted(round(rounds), "round")


def some_of(bots: Sequence[str]) -> str:
    if len(bots) > _MOST_NAMED:
        return f"{', '.join(bots[: _MOST_NAMED - 1])} and {len(bots) - _MOST_NAMED + 1} more"
    return " and ".join(filter(None, (", ".join(bots[:-1]), bots[-1])))


def _group(rows: Sequence[Row], more_rounds: int | None, in_table: int) -> str:
    names = some_of([row.bot for row in rows])
    if len(rows) > 2 and in_table > _MOST_NAMED:  # The table above shows who they are.
        first = rows[0].rank
        names = f"ranks {first} to {first + len(rows) - 1}"
    if more_rounds is None:
        return names
    return f"{names} (about {counted(more_rounds, 'more round')} should decide)"


def _rounded_up(number: float) -> float:
    return math.ceil(number) if number > 1 else math.ceil(10 * number) / 10
