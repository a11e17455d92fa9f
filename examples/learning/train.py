"""Train a linear policy for Cöch by self-play, and write it to a new folder as a bot."""

import argparse
import shlex
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.rl import action_names, make_env

GAME = "coch"
TABLES_PER_BOARD = 4
LEARNING_RATE = 0.3
# Only the blocks `trick`, `leader` and `winning`: the whole observation takes longer to learn.
INPUTS = np.r_[40:120, 288:296]

Array = NDArray[Any]


def play(env: Any, seed: int, weights: Array, chance: np.random.Generator) -> tuple[Array, Array]:
    """Play one board by self-play, and return each seat's gradient and each seat's points.

    The gradient is that of the log-probability of the seat's choices.
    """
    env.reset(seed=seed)
    gradients = np.zeros((4, *weights.shape))
    for agent in env.agent_iter():
        seen, _, is_over, _, _ = env.last()
        if is_over:
            break
        scores = np.where(seen["action_mask"], weights @ seen["observation"], -np.inf)
        odds = np.exp(scores - scores.max())
        odds /= odds.sum()
        action = chance.choice(len(odds), p=odds)
        env.step(action)
        odds[action] -= 1
        gradients[env.possible_agents.index(agent)] -= np.outer(odds, seen["observation"])
    return gradients, np.array([env.rewards[agent] for agent in env.possible_agents])


def train(boards: int) -> Array:
    """Return weights trained on this many boards by REINFORCE, with AdaGrad's step sizes."""
    env: Any = make_env(GAME, episode="deal")  # A deal's points say more than who won.
    chance = np.random.default_rng(0)
    (size,) = env.observation_space("seat_0")["observation"].shape
    weights = np.zeros((len(action_names(GAME)), size))
    squares = np.full_like(weights, 1.0)
    for seed in range(boards):
        tables = [play(env, seed, weights, chance) for _ in range(TABLES_PER_BOARD)]
        gradients, points = map(np.array, zip(*tables, strict=True))
        # Subtract the mean of all the tables that had these cards, to cancel luck.
        gradient = np.tensordot(points - points.mean(axis=0), gradients)
        squares += gradient**2
        weights[:, INPUTS] += LEARNING_RATE * (gradient / np.sqrt(squares))[:, INPUTS]
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder for the bot")
    parser.add_argument("--boards", type=int, default=4000, help="default: %(default)s")
    options = parser.parse_args()
    folder = options.folder
    if options.boards < 1:
        parser.error("--boards must be 1 or more.")
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        parser.error(f"cannot make {folder}: {error.strerror}.")

    print(f"Training on {options.boards:,} boards...", flush=True)
    np.save(folder / "weights.npy", train(options.boards))
    shutil.copy(Path(__file__).with_name("bot.py"), folder)
    (folder / "bot.toml").write_text(f'games = ["{GAME}"]\n')
    print(f"Next: arena submit {shlex.quote(str(folder))}")


if __name__ == "__main__":
    main()
