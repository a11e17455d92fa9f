"""A knockout's ties and places, which follow from its seeds and its totals."""

from collections.abc import Collection, Iterator
from fractions import Fraction

from msgspec.structs import replace

from arena.rating.totals import Against, BotTotals, Totals, unrated_key
from arena.records.settings import Settings
from arena.records.standings import Bracket, Meeting, Ranking, Row, Stage, Tie, Unranked

MATCHES_IN_A_LEVEL_TIE = 3
"""A tie that is still level after this many matches of each game goes to the better seed."""

_STILL_IN, _ONLY_VOID = "it has a tie to play", "it met only a disqualified bot"
_TITLES = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}


def bracket_of(settings: Settings, totals: Totals) -> Bracket:
    """Return the bracket. Two bots meet in one tie at most, so their totals are that tie's."""
    seeds = settings.seeds

    def tie_of(one: str | None, other: str | None, is_known: bool = True) -> Tie:
        tie = Tie((one, other))
        if not is_known:
            return tie
        if not (one and other):
            return replace(tie, winner=one or other, by="bye")
        met = {game: Against() for game in settings.games}
        for game in settings.games:
            for key in (game, unrated_key(game)):  # The second has a disqualified bot's matches.
                met[game] = totals.in_game(key).get(one, BotTotals()).against.get(other, met[game])
        return _with_results(tie, met, better_seed=min(one, other, key=seeds.index))

    slots = [seeds[seed] if seed < len(seeds) else None for seed in _slots(len(seeds))]
    ties, stages = [*map(tie_of, slots[::2], slots[1::2])], []
    while ties:
        stages.append(Stage(_TITLES.get(len(ties), f"Last {2 * len(ties)}"), ties))
        pairs = zip(ties[::2], ties[1::2], strict=False)
        ties = [tie_of(one.winner, other.winner, bool(one.by and other.by)) for one, other in pairs]
    if len(seeds) < 4:
        return Bracket(seeds, stages, None)
    one, other = stages[-2].ties
    return Bracket(seeds, stages, tie_of(one.loser, other.loser, bool(one.by and other.by)))


def _slots(bots: int) -> list[int]:
    """Return the seeds from the top of the bracket down, so that the best meet as late as can be.

    Seeds past the last bot are byes, and fall to the best.
    """
    slots = [0, 1]
    while len(slots) < bots:
        slots = [each for seed in slots for each in (seed, 2 * len(slots) - 1 - seed)]
    return slots


def _with_results(tie: Tie, met: dict[str, Against], better_seed: str) -> Tie:
    games = {game: Meeting(m.won, m.drawn, m.lost) for game, m in met.items() if m.matches}
    matches = {each.matches for each in met.values()}
    if 0 in matches:
        return replace(tie, games=games)
    lead = sum(Fraction(m.won - m.lost, m.won + m.drawn + m.lost) for m in games.values())
    tie = replace(tie, games=games, share=float(1 + lead / len(games)) / 2)
    if len(matches) > 1:  # Further boards are under way.
        return tie
    if lead:
        by_further = max(matches) > 1
        return replace(
            tie, winner=tie.bots[lead < 0], by="further boards" if by_further else "boards"
        )
    is_spent = max(matches) >= MATCHES_IN_A_LEVEL_TIE
    return replace(tie, winner=better_seed, by="seed") if is_spent else tie


def open_ties(bracket: Bracket) -> Iterator[tuple[str, str]]:
    """Yield the bots of each tie that can be played now."""
    for stage in bracket.in_order():
        for tie in stage.ties:
            if (one := tie.bots[0]) and (other := tie.bots[1]) and not tie.by:
                yield one, other


def by_place(ranking: Ranking, bracket: Bracket, disqualified: Collection[str]) -> Ranking:
    """Return the rows in the order of the knockout. The losers of an early stage share a place."""
    places: dict[str | None, tuple[int, int]] = {}
    for stage in bracket.stages:
        shared = (len(stage.ties) + 1, min(2 * len(stage.ties), len(bracket.seeds)))
        places |= {tie.loser: shared for tie in stage.ties}
    if third := bracket.third_place:
        places = {bot: each for bot, each in places.items() if bot not in third.bots}
        places |= {third.winner: (3, 3), third.loser: (4, 4)}
    places[bracket.stages[-1].ties[0].winner] = (1, 1)
    gone = [places[bot] for bot in disqualified if bot in places]
    for bot, own in places.items():  # Those below a disqualified bot move up.
        places[bot] = (own[0] - sum(g < own for g in gone), own[1] - sum(g <= own for g in gone))
    rows = sorted(
        (row for row in ranking.rows if row.bot in places),
        key=lambda row: (places[row.bot], bracket.seeds.index(row.bot)),
    )
    ranges = sorted({places[row.bot] for row in rows})
    others: list[Row | Unranked] = [
        *(row for row in ranking.rows if row.bot not in places),
        *ranking.unranked,
    ]
    return Ranking(
        [
            replace(row, rank=own[0], rank_range=own, group=ranges.index(own) + 1)
            for row in rows
            for own in [places[row.bot]]
        ],
        unsettled=[],
        unranked=[
            Unranked(each.bot, each.owner, _ONLY_VOID if each.bot in places else _STILL_IN)
            for each in others
        ],
    )
