"""Keeps the host's folders out of what an entrant reads: reports of checks, and logs."""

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
    return without_host_folders(report.partition(f"\n{BY_HAND}\n")[0], home)


def without_host_folders(text: str, home: Home) -> str:
    """The bot's own files keep their names, and other folders become `...`."""
    own_folder = r"/(?:(?:bots|builds)/\w+|scratch/\w+/\w+)/"
    text = re.sub(re.escape(printable(str(home.path))) + own_folder, "", text)
    folders = {
        *(str(home.path), os.path.expanduser("~"), sys.prefix, sys.base_prefix),
        str(Path(arena.__file__).parents[1]),
        *(path for tool in installed_tools() for path in tool.readable),
    }
    for folder in sorted(folders - {"/"}, key=len, reverse=True):
        if printable(folder) in text:  # Far quicker than the pattern, on a long log.
            text = re.sub(rf"(?<![\w.]){re.escape(printable(folder))}(?!\w)", "...", text)
    return text
