"""Play `search` against OpenSpiel's ISMCTS bot at Hearts, with the same time per move.

OpenSpiel 2.0.2's bot crashes while cards are passed, so both pass their highest three.
It needs `pip install open_spiel ./examples/classics`.
"""

from math import sqrt
from statistics import fmean, stdev

import click
import pyspiel

from arena.sdk import View, play_table
from benchmarks.duplicates import Act, bundled_act
from benchmarks.strength import Timed

_RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
_CARDS = [rank + suit for rank in _RANKS for suit in "CDHS"]
_PASSES = ("none", "left", "across", "right")


class Ismcts:
    def __init__(self, simulations: int, exploration: float) -> None:
        self._game = pyspiel.load_game("hearts")
        self._bot = pyspiel.ISMCTSBot(
            *(1, pyspiel.RandomRolloutEvaluator(1, 1), exploration, simulations, -1),
            *(pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT, False, False),
        )

    def __call__(self, view: View) -> str:
        """Set up any deal that fits the view. The bot guesses the hidden cards again by itself."""
        sample, state = view.sample(), self._game.new_initial_state()
        state.apply_action(_PASSES.index(view.face_up["pass"]))
        hands = (sample.dealt[(view.dealer + 1 + step) % 4] for step in range(4))
        dealt = [card for cards in zip(*hands, strict=True) for card in cards]
        for action in (*dealt, *(action for _, action in sample.moves)):
            state.apply_action(_CARDS.index(action.split()[-1]))
        return str(_CARDS[self._bot.step(state)])


def in_play(act: Act) -> Act:
    def passing_by_rule(view: View) -> str:
        return act(view) if view.phase == "play" else f"give {max(view.hand, key=view.strength)}"

    return passing_by_rule


@click.command(help=__doc__)
@click.option("--boards", default=40, help="Each has four deals, and is played at two tables.")
@click.option("--exploration", default=25.0, help="ISMCTS's constant, for points from 0 to 26.")
@click.option("--seed", default=0)
def main(boards: int, exploration: float, seed: int) -> None:
    ours, trial = Timed(bundled_act("search")), Timed(Ismcts(1000, exploration))
    play_table("hearts", [in_play(ours), in_play(trial)] * 2, seed=seed + 1)
    simulations = round(1000 * fmean(ours.seconds) / fmean(trial.seconds))
    ours, theirs = Timed(bundled_act("search")), Timed(Ismcts(simulations, exploration))
    pair = [in_play(ours), in_play(theirs)]
    even = play_table("hearts", pair * 2, boards=boards, seed=seed)
    odd = play_table("hearts", pair[::-1] * 2, boards=boards, seed=seed)
    leads = [
        (fmean(one[0::2] + other[1::2]) - fmean(one[1::2] + other[0::2])) / 4
        for one, other in zip(even, odd, strict=True)
    ]
    click.echo(
        f"search leads by {fmean(leads):+.2f} ± {1.96 * stdev(leads) / sqrt(boards):.2f} points "
        f"per deal. It took {1000 * fmean(ours.seconds):.0f} ms per move, and ISMCTS "
        f"{1000 * fmean(theirs.seconds):.0f} ms, for {simulations} simulations."
    )


if __name__ == "__main__":
    main()
