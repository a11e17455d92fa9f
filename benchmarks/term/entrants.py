"""A class's uploads: bots that get better, and some that are broken."""

import io
import random
import zipfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.bundled import bundled_bots
from benchmarks.budget import CARELESS_BOT

SHARE_BROKEN = 0.15
_BROKEN = (
    ("bot.py", b"def act(view:\n"),
    ("bot.py", b"import sys\nsys.exit('not finished yet')\n"),
    ("bot.py", b"from arena.sdk import run\nrun(lambda view: 'no such card')\n"),
    ("bot.c", b"int main( {\n"),
    ("bot.zip", b"This is no archive."),
)


class Upload(NamedTuple):
    owner: str
    file_name: str
    content: bytes
    works: bool


def uploads_of(owners: Sequence[str], count: int, seconds_per_move: float) -> Iterator[Upload]:
    """Yield uploads by each owner in turn. The last owner never gets a bot to work."""
    chance = random.Random(0)
    carelessness = {owner: chance.uniform(0.1, 0.9) for owner in owners}
    for number in range(count):
        owner = owners[number % len(owners)]
        if chance.random() < SHARE_BROKEN or owner == owners[-1]:
            file_name, content = chance.choice(_BROKEN)
            # The same file again, while it is queued, would count as one upload.
            yield Upload(owner, file_name, content + b"\n" * number, works=False)
        else:
            carelessness[owner] *= chance.uniform(0.5, 1)
            yield Upload(owner, "bot.zip", packed(carelessness[owner], seconds_per_move), True)


def packed(carelessness: float, seconds_per_move: float) -> bytes:
    """Return a zip of `heuristic`, changed to take this long and to play this share at random."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in sorted(bundled_bots()["heuristic"].glob("*.py")):
            archive.write(path, "careful.py" if path.name == "bot.py" else path.name)
        archive.writestr("bot.py", CARELESS_BOT.format(seconds=seconds_per_move, rate=carelessness))
    return content.getvalue()
