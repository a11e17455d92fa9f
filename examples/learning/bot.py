"""A bot that plays the action that a linear policy scores highest.

train.py copies this file into the folder where it saves the weights.
"""

import numpy as np

from arena.rl import action_names, encode
from arena.sdk import View, run

WEIGHTS = np.load("weights.npy")


def choose(view: View) -> str:
    seen = encode(view)
    scores = np.where(seen["action_mask"], WEIGHTS @ seen["observation"], -np.inf)
    return action_names(view.game)[scores.argmax()]


if __name__ == "__main__":
    run(choose)
