"""Copies of `heuristic` with a known fault, for a review to find."""

from pathlib import Path

from arena.bots.starters import files_of_bundled

FAULTS = {"bids": ("auction", 0.15), "cards": ("play", 0.5)}
"""For each fault, the phase in which the bot chooses at random, and how often it does."""

_BOT = """\
import random

import sound
from arena.sdk import run


def act(view):
    if view.phase == {phase!r} and random.random() < {share}:
        return random.choice(view.legal)
    return sound.act(view)


run(act)
"""


def write_planted(folder: Path, fault: str) -> None:
    files = files_of_bundled("heuristic", ())
    files["sound.py"] = files["bot.py"]
    phase, share = FAULTS[fault]
    files["bot.py"] = _BOT.format(phase=phase, share=share).encode()
    files["bot.toml"] = b'run = "python bot.py"\n'
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
