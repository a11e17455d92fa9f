"""What a view, a sample or an environment goes on to do, as plain data. A worker imports this."""

import random

from arena.sdk import Sample, View
from tests.sdk.any_game import all_of


def future_of(thing):
    """Plays a sample or an environment on, and so changes it."""
    if isinstance(thing, View):
        return all_of(thing), _of_sample(thing.sample(random.Random(1)))
    return _of_sample(thing) if isinstance(thing, Sample) else _of_environment(thing)


def _of_sample(sample):
    names = ("phase", "turn", "trick", "tricks", "contract", "options", "dealt", "blind", "points")
    facts = [getattr(sample, name) for name in names], repr(sample.hands), list(sample.legal)
    view = all_of(sample.view()) if sample.legal else None
    return facts, view, sample.playout(random.Random(2)), sample.moves


def _of_environment(env):
    if not env.agents:
        env.reset(seed=3)
        for agent in env.agents:
            env.action_space(agent).seed(0)
    told = []
    for _ in range(2):
        for agent in env.agent_iter(60):
            seen, *rest = env.last()
            told.append((agent, rest, env.state().tobytes(), env.render_mode and env.render()))
            env.step(None if rest[1] else env.action_space(agent).sample(seen["action_mask"]))
        told.append(all_of(env.view("seat_1")))
        env.reset()
    return told
