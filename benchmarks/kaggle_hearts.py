"""Print the decisions per second of kaggle-environments stepping OpenSpiel's Hearts.

It runs in whichever Python has that package, so it imports nothing of ours.
"""

import sys
import time
from importlib import import_module
from typing import Any

_SECONDS = 3


def stay_offline(event: str, arguments: object) -> None:
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise OSError("this benchmark runs offline")


def main() -> None:
    sys.addaudithook(stay_offline)
    environment = import_module("kaggle_environments").make(
        "open_spiel_hearts", {"includeLegalActions": True}
    )
    decisions = 0

    def first_legal(observation: Any) -> dict[str, int]:
        nonlocal decisions
        legal = observation.get("legalActions")
        decisions += bool(legal)
        return {"submission": legal[0] if legal else -1}

    started = time.perf_counter()
    while (seconds := time.perf_counter() - started) < _SECONDS:
        last = environment.run([first_legal] * 4)[-1]
        assert all(agent.status == "DONE" for agent in last), last
    assert decisions
    print(decisions / seconds)


if __name__ == "__main__":
    main()
