"""The loop that speaks protocol 1 on behalf of a bot's function."""

import json
import os
import random
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from arena.sdk.view import View, ViewBuilder


def run(act: Callable[[View], str]) -> None:
    """Play until the referee says goodbye, calling your function for each decision."""
    replies = _claim_stdout()
    requests = sys.stdin.buffer
    hello = requests.readline()
    if not hello:
        return
    views = ViewBuilder(json.loads(hello))
    _seed(0)  # Loads numpy.random, if the bot uses numpy, on the start-up clock.
    os.write(replies, b'{"type":"ready"}\n')
    for line in requests:
        request = json.loads(line)
        if request["type"] == "bye":
            return
        if request["type"] == "act":
            reply = {"id": request["id"], "action": act(view_of(request, views))}
            os.write(replies, json.dumps(reply).encode() + b"\n")


def view_of(request: dict[str, Any], views: ViewBuilder) -> View:
    for event in request["events"]:
        if event["type"] == "board":
            _seed(event["seed"])
    return views.view(request)


def _seed(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed)


@cache
def _claim_stdout() -> int:
    """Keep the pipe to the referee for replies, and send all other output to stderr."""
    replies = os.dup(1)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return replies


# Under the referee, catch what the bot prints while it loads too. Elsewhere, such as in the
# bot's own tests, an import leaves stdout alone.
if "ARENA_PROTOCOL" in os.environ:
    _claim_stdout()
