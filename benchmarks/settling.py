"""This measures what `settle` and `rate_by = "points"` save, and how often the claim is wrong.

Sixty bots play Cöch, on real boards resampled, under the product's own rule. Every board takes
about as many decisions as any other, so the boards played stand for the decisions.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from tabulate import tabulate

from arena.rating.estimates import Array
from arena.rating.settling import Settling
from arena.records.settings import Entry, Limits, Settings, Tournament
from arena.records.standings import Place
from arena.tournament.file import USUAL_MARGIN
from benchmarks.real_boards import RealBoards

BOTS = [f"bot{number:02}" for number in range(60)]
PLACES = 3
BOARDS_PER_MATCH = 20
GAME = "coch"


class Ending(NamedTuple):
    boards: int
    is_wrong: bool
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
    settling = Settling(Tournament("", b"", settings, entries))
    pairs = np.triu_indices(len(BOTS), 1)
    tally, boards = settling.tallies[GAME], 0
    while settling.contenders:
        chosen = set(BOTS) if is_even else settling.contenders
        plays = np.array([bot in chosen for bot in BOTS])
        one, other = (side[plays[pairs[0]] | plays[pairs[1]]] for side in pairs)
        won, _, lost = chance.multinomial(BOARDS_PER_MATCH, chances[one, other]).T
        sums, squares = np.zeros((2, len(BOTS), len(BOTS)))
        sums[one, other], squares[one, other] = won - lost, won + lost
        tally.add_sums(BOTS, BOARDS_PER_MATCH, sums - sums.T, squares + squares.T, chosen)
        boards += len(one) * BOARDS_PER_MATCH
        settling.look()
    places = settling.judge(tally.estimates()).settlement.places
    results = chances[..., 0] - chances[..., 2]
    truth = dict(
        zip(BOTS, (results.sum(axis=1) - results.diagonal()) / (len(BOTS) - 1), strict=True)
    )
    return Ending(boards, _is_wrong(places, truth, margin), any(place.even for place in places))


def _is_wrong(places: list[Place], truth: dict[str, float], margin: float) -> bool:
    """Return whether a bot called clearly ahead is not, or one called even is beyond the margin."""
    below = set(truth)
    for place in places:
        below.remove(place.bot)
        for other in below:
            lead = truth[place.bot] - truth[other]
            if abs(lead) > 2 * margin if other in place.even else lead < 1e-12:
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
            played, wrong, even = endings.mean(axis=0)
            usual = usual or played
            figures = (f"{played:,.0f}", f"{usual / played:.1f}", f"{wrong:.1%}", f"{even:.0%}")
            rows.append([field, "even" if is_even else "settle", measure, str(count), *figures])
    headers = ["field", "rounds", "by", "runs", "boards", "times fewer", "wrong", "with even bots"]
    click.echo(tabulate(rows, headers, disable_numparse=True))


if __name__ == "__main__":
    main()
