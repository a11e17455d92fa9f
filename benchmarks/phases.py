"""Measure a margin in one phase, with the same bot playing the other phase for both sides.

Each deal is played twice, with the sides exchanged. A bot is a bundled one, `NAME:COMMIT`, or a
folder. The exchange in Cego counts as card play.
"""

import random
from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev

import click

from arena.engine.board import Board
from arena.engine.keyed_random import KeyedRandom
from arena.games import DEFAULT_GAMES, GAMES
from arena.protocol.requests import RequestBuilder
from arena.sdk.loop import view_of
from arena.sdk.view import ViewBuilder
from benchmarks.duplicates import Act
from benchmarks.strength import Timed, margins
from benchmarks.versions import act_of


class Table:
    """A board that is played in steps, so that two can be compared after their auctions."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self._requests = [RequestBuilder(seat) for seat in board.game.seats]
        self._views = [ViewBuilder(each.hello(board.game, 1, 512)) for each in self._requests]
        for builder in self._requests:
            builder.follow(board)

    def play(self, bots: Sequence[Act], auction_only: bool = False) -> None:
        board = self.board
        while board.next_decision() and (board.deal.phase == "auction" or not auction_only):
            seat = board.deal.asked_seat
            board.apply(bots[seat](view_of(self._requests[seat].act(), self._views[seat])))


def margin(
    tables: Sequence[Table], bidders: Sequence[Act], players: Sequence[Act], seed: int
) -> float:
    """Return the mean points of a seat of the first bidder and player, less one of the second's."""
    for table, step in zip(tables, (1, -1), strict=True):
        random.seed(seed)
        table.play([*bidders[::step]] * 2, auction_only=True)
    even, odd = (table.board for table in tables)
    if players[0] is players[1] and even.moves == odd.moves:
        return 0  # The two tables would play alike.
    for table, step in zip(tables, (1, -1), strict=True):
        random.seed(seed)
        table.play([*players[::step]] * 2)
    return fmean(even.totals[0::2] + odd.totals[1::2]) - fmean(even.totals[1::2] + odd.totals[0::2])


def by_phase(bidder: Act, player: Act) -> Act:
    return lambda view: (bidder if view.phase == "auction" else player)(view)


def summary(results: Sequence[float]) -> str:
    mean, error = fmean(results), 1.96 * stdev(results) / sqrt(len(results))
    return f"{mean:+.2f} ({mean - error:+.2f} to {mean + error:+.2f})"


@click.command(help=__doc__)
@click.argument("phase", type=click.Choice(["auction", "play"]))
@click.argument("game", type=click.Choice(DEFAULT_GAMES))
@click.option("--bot", default="search", show_default=True)
@click.option("--against", default="heuristic", show_default=True)
@click.option("--rest", default="heuristic", show_default=True, help="Plays the other phase.")
@click.option("--deals", default=1000, show_default=True, type=click.IntRange(2))
@click.option("--boards", type=click.IntRange(2), help="Plays whole boards, for their scores.")
@click.option("--seed", default=0, help="Chooses the deals. Tune on another.")
def main(
    phase: str, game: str, bot: str, against: str, rest: str, deals: int, boards: int, seed: int
) -> None:
    pair, same = [Timed(act_of(bot)), Timed(act_of(against))], [act_of(rest)] * 2
    bidders, players = (pair, same) if phase == "auction" else (same, pair)
    if boards:
        first, second = map(by_phase, bidders, players)
        scores = margins(game, first, second, boards, seed, None)
        click.echo(f"{boards} boards, score per board: {summary(scores)}")
    else:
        rules = GAMES[game]
        rules = rules.with_house_rules({"deals": 1}) if "deals" in rules.options else rules
        keyed = KeyedRandom(b"phases").derive(game, seed)
        leads = [
            margin([Table(keyed.board(rules, number)) for _ in pair], bidders, players, number)
            for number in range(deals)
        ]
        click.echo(f"{deals} deals, lead in points per deal: {summary(leads)}")
    for name, timed in zip((bot, against), pair, strict=True):
        mean, most = 1000 * fmean(timed.seconds), 1000 * max(timed.seconds)
        click.echo(f"{name}: {mean:.2f} ms per move of this phase, slowest {most:.0f}")


if __name__ == "__main__":
    main()
