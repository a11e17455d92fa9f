"""Measure each bundled bot's margin over the next, and its time per move."""

from math import sqrt
from statistics import fmean, stdev
from time import process_time

import click
from tabulate import tabulate

from arena.games import DEFAULT_GAMES, GAMES
from arena.sdk import View, play_table
from benchmarks.duplicates import Act, bundled_act

PAIRS = (("search", "heuristic"), ("heuristic", "greedy"), ("greedy", "random"))
PLUG_IN_PAIRS = (("search", "random"), ("search --quick", "random"))
SEARCH_BOARDS = {
    "coch": 100,
    "coinche": 30,
    "cego": 180,
    "hearts": 12,
    "oh-hell": 8,
    "schnapsen": 300,
}
OTHERS_PLAY_MORE = 5
"""How many times as many boards are played by the bots that do not search, which are quick."""


class Timed:
    """An `act` that notes the CPU time of each move."""

    def __init__(self, act: Act) -> None:
        self._act = act
        self.seconds: list[float] = []

    def __call__(self, view: View) -> str:
        start = process_time()
        action = self._act(view)
        self.seconds.append(process_time() - start)
        return action


def margins(
    game: str, first: Act, second: Act, boards: int, seed: int, average: float | None
) -> list[float]:
    """Return `first`'s mean score on each board, less the mean of all the seats.

    In the bundled games each has every other seat. Elsewhere `first` takes each side in turn.
    """
    sides = ((0, 2), (1, 3)) if game in DEFAULT_GAMES else GAMES[game].sides
    leads = []
    for side in sides:
        bots = [first if seat in side else second for seat in GAMES[game].seats]
        table = play_table(game, bots, boards=boards, seed=seed, average_seconds=average)
        leads.append([fmean(scores[seat] for seat in side) - fmean(scores) for scores in table])
    return [*map(fmean, zip(*leads, strict=True))]


def measure(
    game: str, stronger: str, weaker: str, scale: float, seed: int, average: float | None
) -> list[str]:
    usual = SEARCH_BOARDS.get(game, 40) * (1 if "search" in stronger else OTHERS_PLAY_MORE)
    boards = max(2, round(usual * scale))
    bot = Timed(bundled_act(stronger))
    results = margins(game, bot, bundled_act(weaker), boards, seed, average)
    mean, error = fmean(results), 1.96 * stdev(results) / sqrt(boards)
    return [
        GAMES[game].title,
        stronger,
        weaker,
        str(boards),
        f"{mean:+.2f}",
        f"{mean - error:+.2f} to {mean + error:+.2f}",
        f"{1000 * fmean(bot.seconds):.2f}",
        f"{1000 * max(bot.seconds):.1f}",
    ]


@click.command(help=__doc__)
@click.option("--game", "games", multiple=True, default=DEFAULT_GAMES, type=click.Choice([*GAMES]))
@click.option("--scale", default=1.0, help="Multiplies the number of boards.")
@click.option("--seed", default=0, help="Chooses the boards. Tune on another.")
@click.option("--average", type=float, help="Measures `search` alone, at this average_seconds.")
def main(games: list[str], scale: float, seed: int, average: float | None) -> None:
    rows = [
        measure(game, *pair, scale, seed, average)
        for game in games
        for pair in (PAIRS if game in DEFAULT_GAMES else PLUG_IN_PAIRS)[: 1 if average else None]
    ]
    headers = [
        "game",
        "bot",
        "against",
        "boards",
        "margin",
        "95% interval",
        "mean ms",
        "slowest ms",
    ]
    click.echo(tabulate(rows, headers, disable_numparse=True))


if __name__ == "__main__":
    main()
