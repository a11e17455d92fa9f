"""A Schnapsen bot that plays each action out at random, on a few guesses of the hidden cards."""

from arena.sdk import View, run

SAMPLES = 12


def act(view: View) -> str:
    samples = [view.sample() for _ in range(SAMPLES)]

    def lead_after(action: str) -> float:
        lead = 0.0
        for sample in samples:
            future = sample.copy()
            future.apply(action)
            points = future.playout()
            lead += points[view.seat] - points[1 - view.seat]
        return lead

    return max(view.legal, key=lead_after)


if __name__ == "__main__":
    run(act)
