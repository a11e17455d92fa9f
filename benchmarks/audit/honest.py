"""Fields of honest bots that vary, really played and audited."""

import tempfile
from pathlib import Path
from typing import Any

from benchmarks.audit.homes import arena, audited, write_bot

KINDS = {
    "dice": "dice(rules, 0.2)",
    "moody": "moody(rules)",
    "planning": "planning(rules)",
    "clock": "clock(rules)",
}
_BOARDS = {"coch": 12, "coinche": 1, "cego": 4}


def field(game: str) -> list[dict[str, Any]]:
    """Return the audit of each kind of bot. Under the bank, `search` thinks as its time allows."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for kind, act in KINDS.items():
            write_bot(folder / kind, act)
        bots = ["search", *(f"./{kind}" for kind in KINDS)]
        limits = "limits = { average_seconds = 0.005, start_seconds = 10 }"
        (folder / "cup.toml").write_text(
            f'games = "{game}"\nbots = {bots}\nboards = {_BOARDS[game]}\n{limits}\n'
        )
        arena(folder, "run", "cup.toml")
        return audited(folder)
