"""Measure how fast the SDK samples deals and plays them out, in CPU time on one core."""

import random
from time import process_time

import click
from tabulate import tabulate

from arena.games import DEFAULT_GAMES, GAMES
from arena.sdk import View, play_table

VIEWS = 300


def views_of(game: str) -> list[View]:
    """Return views from every stage of play, among bots that bid little and play at random."""
    views: list[View] = []

    def act(view: View) -> str:
        if view.phase == "auction":
            return random.choice(view.legal[:5]) if random.random() < 0.25 else view.legal[0]
        if view.phase == "play":
            views.append(view)
        return random.choice(view.legal)

    play_table(game, [act] * 4, boards=GAMES[game].default_boards)
    return random.Random(0).sample(views, VIEWS)


def measure(game: str, samples: int) -> list[str]:
    firsts, drawing, playing, moves = [], 0.0, 0.0, 0
    warm_up, *views = views_of(game)
    warm_up.sample()  # Imports the samplers.
    for view in views:
        start = process_time()
        view.sample()
        prepared = process_time()
        drawn = [view.sample() for _ in range(samples)]
        sampled = process_time()
        ends = [sample.copy() for sample in drawn]
        for sample in ends:
            sample.playout()
        playing += process_time() - sampled
        drawing += sampled - prepared
        firsts.append(1000 * (prepared - start))
        moves += sum(len(sample.moves) - len(view.moves) for sample in ends)
    return [
        GAMES[game].title,
        f"{moves / playing:,.0f}",
        f"{len(views) * samples / drawing:,.0f}",
        f"{sum(firsts) / len(firsts):.1f}",
        f"{max(firsts):.1f}",
    ]


@click.command(help=__doc__)
@click.option("--samples", default=100, type=click.IntRange(1), help="For each view.")
def main(samples: int) -> None:
    random.seed(0)
    headers = ["game", "moves/s", "samples/s", "first sample, mean ms", "slowest ms"]
    click.echo(
        tabulate([measure(game, samples) for game in DEFAULT_GAMES], headers, disable_numparse=True)
    )


if __name__ == "__main__":
    main()
