"""Makes the organiser's report of a failed build or check fit for an entrant."""

import os
import re
import sys
from pathlib import Path

import arena
from arena.bots.toolchains import installed_tools
from arena.checks.diagnosis import BY_HAND
from arena.store.home import Home
from arena.text import printable


def for_entrant(report: str, home: Home) -> str:
    """Its own files keep their names, and the host's folders become `...`."""
    report = report.partition(f"\n{BY_HAND}\n")[0]
    own_folder = r"/(?:(?:bots|builds)/\w+|scratch/\w+/\w+)/"
    report = re.sub(re.escape(printable(str(home.path))) + own_folder, "", report)
    folders = {
        *(str(home.path), os.path.expanduser("~"), sys.prefix, sys.base_prefix),
        str(Path(arena.__file__).parents[1]),
        *(path for tool in installed_tools() for path in tool.readable),
    }
    for folder in sorted(folders - {"/"}, key=len, reverse=True):
        report = re.sub(rf"(?<![\w.]){re.escape(printable(folder))}(?!\w)", "...", report)
    return report
