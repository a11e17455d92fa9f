"""Any legal action, with equal chances. The SDK seeds `random` afresh for each board."""

import random

from arena.sdk import View, run


def act(view: View) -> str:
    return random.choice(view.legal)


if __name__ == "__main__":
    run(act)
