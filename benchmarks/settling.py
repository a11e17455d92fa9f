"""Measure what `settle` and `rate_by = "points"` save, and how often the claim is wrong.

Sixty bots play Cöch, on real boards resampled, under the product's own rule. Every board takes
about as many decisions as any other, so the boards played stand for the decisions.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from tabulate import tabulate

from arena.rating.evidence import Evidence, Pairs
from arena.rating.ratings import rated_game
from arena.rating.settling import contenders_in, settlement_of, settling_standard
from arena.rating.skill import Array
from arena.rating.totals import Own
from arena.records.settings import Entry, Limits, Settings, Tournament
from arena.records.standings import Place
from arena.tournament.file import USUAL_MARGIN
from benchmarks.made_up import true_ratings
from benchmarks.real_boards import RealBoards

BOTS = [f"bot{number:02}" for number in range(60)]
PLACES = 3
BOARDS_PER_MATCH = 20
GAME = "coch"


class Ending(NamedTuple):
    boards: int
    is_wrong: bool
    is_wrong_by_shares: bool
    has_even: bool


def fields() -> Iterator[tuple[str, Array]]:
    """Yield fields in which each row has a bot's carelessness against each opponent."""
    graded = np.tile(np.linspace(0, 1, len(BOTS))[:, None], len(BOTS))
    yield "graded", graded

    # Among the best six, each is careless against the two before it in a ring, and so loses.
    ring = graded.copy()
    for bot in range(6):
        ring[bot, [(bot - 1) % 6, (bot - 2) % 6]] = 0.75
    yield "not transitive", ring

    # One bot is flawless against all but the best ten, and loses to each of those.
    bully = 0.2 + 0.8 * graded
    bully[20, :10], bully[20, 10:] = 0.6, 0
    yield "one excels against the weak", bully

    yield "equal", np.full_like(graded, 0.25)


def settle(chances: Array, is_even: bool, margin: float, chance: np.random.Generator) -> Ending:
    """Play rounds until the places are settled. If `is_even`, every match of a round is played."""
    settings = Settings((GAME,), 0, {}, None, Limits(), settle=PLACES, margin=margin)
    entries = tuple(Entry(bot, "", "", (GAME,)) for bot in BOTS)
    tournament = Tournament("", b"", settings, entries)
    pairs = np.triu_indices(len(BOTS), 1)
    totals, contenders = np.zeros((3, len(BOTS), len(BOTS))), frozenset(BOTS)
    while contenders:
        plays = np.array([is_even or bot in contenders for bot in BOTS])
        one, other = (side[plays[pairs[0]] | plays[pairs[1]]] for side in pairs)
        played = chance.multinomial(BOARDS_PER_MATCH, chances[one, other]).T
        totals[:, one, other] += played
        totals[:, other, one] += played[::-1]
        game = rated_game(_evidence(*totals))
        count = tournament.settings.settle
        standard = settling_standard(tournament, count, [game])
        settlement = settlement_of(tournament, count, game.ratings, standard)
        contenders = contenders_in(settlement)
    won, drawn, _ = np.moveaxis(chances, 2, 0) * (1 - np.eye(len(BOTS)))
    shares = (won + drawn / 2).sum(axis=1) / (len(BOTS) - 1)
    places, ratings = settlement.places, true_ratings(won, drawn)
    wrong, by_shares = (_is_wrong(places, order, shares, margin) for order in (ratings, shares))
    return Ending(round(totals.sum() / 2), wrong, by_shares, any(place.even for place in places))


def _evidence(won: Array, drawn: Array, lost: Array) -> Evidence:
    """Return the totals of whole rounds. A board is one deal, so none depends on another."""
    boards = won + drawn + lost
    own = [Own(boards=round(count)) for count in boards.sum(axis=1)]
    unused = np.zeros_like(boards)
    pairs = Pairs(boards / BOARDS_PER_MATCH, boards, won, drawn, lost, unused, unused, unused)
    return Evidence(BOTS, own, pairs, size=2)


def _is_wrong(places: list[Place], order: Array, shares: Array, margin: float) -> bool:
    """Return whether a bot called clearly ahead is not, or one called even is beyond the margin."""
    below = set(range(len(BOTS)))
    for place in places:
        below.remove(holder := BOTS.index(place.bot))
        for other in below:
            is_beyond = abs(shares[holder] - shares[other]) > margin
            if is_beyond if BOTS[other] in place.even else order[holder] - order[other] < 1e-9:
                return True
    return False


@click.command(help=__doc__)
@click.option("--runs", default=200, help="Seeds per row. Even rounds get a quarter of them.")
@click.option("--margin", default=USUAL_MARGIN)
@click.option("--boards", default=3000, help="Real boards per pair of levels.")
@click.option("--cache", type=click.Path(path_type=Path), help="A .npy file to keep them in.")
def main(runs: int, margin: float, boards: int, cache: Path | None) -> None:
    real, rows = RealBoards.played(boards, cache), []
    for field, carelessness in fields():
        usual = 0.0
        for is_even, measure in (
            (True, "score"),
            (True, "points"),
            (False, "score"),
            (False, "points"),
        ):
            chances = real.chances(measure, carelessness)
            count = max(runs // 4, 1) if is_even else runs
            seeds = map(np.random.default_rng, range(count))
            endings = np.array([settle(chances, is_even, margin, seed) for seed in seeds])
            played, *shares = endings.mean(axis=0)
            usual = usual or played
            figures = (f"{played:,.0f}", f"{usual / played:.1f}", *map("{:.1%}".format, shares))
            rows.append([field, "even" if is_even else "settle", measure, str(count), *figures])
    headers = ["field", "rounds", "by", "runs", "boards", "times fewer"]
    headers += ["wrong", "wrong by share of wins", "with even bots"]
    click.echo(tabulate(rows, headers, disable_numparse=True))


if __name__ == "__main__":
    main()
