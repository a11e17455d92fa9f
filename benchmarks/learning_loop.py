"""Run PettingZoo's usual loop for `benchmarks.learning`, on whichever release is imported."""

import hashlib
import json
import random
import sys
from collections.abc import Callable
from time import process_time
from typing import Any

import arena
from arena.rl import make_env

CHECKED_STEPS = 2000


def play(game: str, policy: str, steps: int, note: Callable[..., None] | None = None) -> float:
    """Play whole boards for at least this many steps, and return the steps per second.

    The time includes each `reset` and the choice of each action.
    """
    env: Any = make_env(game)
    chance = random.Random(0).random
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(number)
    made, start = 0, process_time()
    while made < steps:
        env.reset(seed=None if made else 1)
        for agent in env.agent_iter():
            seen, reward, is_over, is_cut, _ = env.last()
            if is_over or is_cut:
                action = None
            elif policy == "sample":
                action = env.action_space(agent).sample(seen["action_mask"])
            else:  # It leans to the first actions, so auctions last and Cego has its exchanges.
                legal = seen["action_mask"].nonzero()[0]
                action = legal[int(chance() ** 3 * min(len(legal), 6))]
            if note:
                note(agent, reward, *(numbers.tobytes() for numbers in seen.values()))
            env.step(action)
            made += 1
    return made / (process_time() - start)


def digest_of(game: str, policy: str, steps: int) -> str:
    """Return a hash of each agent, reward, observation and mask."""
    whole = hashlib.sha256()
    play(game, policy, steps, lambda *facts: whole.update(repr(facts).encode()))
    return whole.hexdigest()[:12]


if __name__ == "__main__":
    game, policy, steps = sys.argv[1:]
    digest = digest_of(game, policy, CHECKED_STEPS)  # This also warms up.
    print(json.dumps([play(game, policy, int(steps)), digest, arena.__file__]))
