"""This module compiles Python ahead of play, since a confined bot cannot save its bytecode.

Without that, each of its processes would compile every module that it imports.
"""

import compileall
import os
import sys
from functools import cache
from pathlib import Path

import arena
from arena.bots.languages import Command

_USED_BY_THE_SDK = ("sdk", "engine", "games")
# The tag makes another Python build afresh. A file that does not compile is left as it is.
_COMPILE = f"""# {sys.implementation.cache_tag}
import compileall, py_compile
compileall.compile_dir(".", quiet=2, invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH)
"""


@cache
def compile_sdk() -> None:
    """Bring the SDK's bytecode up to date, if its folder can be written."""
    for package in _USED_BY_THE_SDK:
        if os.access(folder := Path(arena.__file__).with_name(package), os.W_OK):
            compileall.compile_dir(folder, quiet=2)


def bytecode_build(folder: Path) -> Command | None:
    """Return the build that compiles a Python bot's modules, or None if it is a single file."""
    return ("python", "-I", "-c", _COMPILE) if len([*folder.rglob("*.py")]) > 1 else None
