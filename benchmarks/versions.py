"""A bot's `act`, loaded by name, from a folder, or from a commit of this repository."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.bundled import bundled_bots
from benchmarks.duplicates import Act, bundled_act


def act_of(bot: str) -> Act:
    """Return the `act` of a bundled bot, of `NAME:COMMIT`, or of a folder with a bot.py."""
    name, _, commit = bot.partition(":")
    if name not in bundled_bots():
        return _act_in(Path(bot))
    if not commit:
        return bundled_act(name)
    command = ["git", "archive", f"{commit}:agents/{name}"]
    archive = subprocess.check_output(command, cwd=Path(__file__).parents[1])
    with TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        return _act_in(Path(folder))


def _act_in(folder: Path) -> Act:
    """Import the folder's modules apart, since another version has modules of the same names."""
    names = [file.stem for file in folder.glob("*.py")]
    hidden = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    sys.path.insert(0, str(folder))
    try:
        act: Act = import_module("bot").act
    finally:
        sys.path.pop(0)
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(hidden)
    return act
