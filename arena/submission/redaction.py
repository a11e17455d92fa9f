"""Keeping the host's folders out of the reports and logs that an entrant reads."""

import os
import re
import sys
from pathlib import Path

import arena
from arena.errors import ArenaError, BotNameError
from arena.languages import installed_tools
from arena.store.home import Home
from arena.text import printable


def for_entrant(error: ArenaError, home: Home) -> str:
    """Return an error's message for an entrant, whose only option is the name in the form."""
    text = f"{error} Choose another name." if isinstance(error, BotNameError) else str(error)
    return without_host_folders(text, home)


def without_host_folders(text: str, home: Home) -> str:
    """Return the text with the host's folders as `...`. The bot's own files keep their names."""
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
