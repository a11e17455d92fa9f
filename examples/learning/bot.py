"""Plays the action that a linear policy likes best. train.py copies this beside its weights."""

import numpy as np

from arena.rl import action_names, encode
from arena.sdk import View, run

WEIGHTS = np.load("weights.npy")


def choose(view: View) -> str:
    seen = encode(view)
    liking = np.where(seen["action_mask"], WEIGHTS @ seen["observation"], -np.inf)
    return action_names(view.game)[liking.argmax()]


if __name__ == "__main__":
    run(choose)
