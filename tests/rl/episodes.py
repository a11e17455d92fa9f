"""Plays episodes through the public names alone, so that any release can run it."""

import hashlib
import random


def choice_from(mask, chance):
    """Leans to the first actions, so that auctions last and Cego reaches its exchange."""
    legal = mask.nonzero()[0]
    return legal[int(chance.random() ** 2 * min(len(legal), 8))]


def steps(env, chance, most=2**63):
    """Yields before each step of the present episode."""
    for _ in env.agent_iter(most):
        seen, _, is_over, _, _ = env.last()
        yield
        env.step(None if is_over else choice_from(seen["action_mask"], chance))


def digest_of(env, seeds):
    """A hash of all that each agent is told, in turn and out of it, on a board per seed."""
    whole, chance = hashlib.sha256(), random.Random(0)
    for seed in seeds:
        env.reset(seed=seed)
        for _ in steps(env, chance):
            told = env.agent_selection, env.last()[1:], env.agents, env.rewards, env.terminations
            whole.update(repr(told).encode())
            for agent in env.possible_agents:
                for key, numbers in env.observe(agent).items():
                    whole.update(f"{key} {numbers.dtype}".encode() + numbers.tobytes())
    return whole.hexdigest()[:12]
