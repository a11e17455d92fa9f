"""This module finds each language's tools on this host, and what they need to read.

Only these tools are ever granted a folder outside the system's: a bot.toml cannot ask for more.
"""

import re
import shutil
import site
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import arena
from arena.sandbox.files import SYSTEM_PATH, holder_of, system_paths

PYTHONS = ("python", "python3")
PYTHON_NAME = re.compile(r"(?:.*[/\\])?(?:python(?:3(?:\.\d+)?)?|py)(?:\.exe)?")
"""This matches the ways in which people name their own Python, in a virtual environment too."""
CURES = {
    "node": "Install Node.js",
    "java": "Install a Java Development Kit",
    "javac": "Install a Java Development Kit",
    "cc": "Install gcc or clang",
    "c++": "Install g++ or clang",
    "rustc": "Install Rust",
    "cargo": "Install Rust",
    "go": "Install Go",
}

# Never the prefix itself, which may be a project's folder or a user's home.
_IN_A_PREFIX = ("bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg")
_IN_GOS_ROOT = ("pkg", "src", "VERSION", "go.env")
# These are often shims, which know where the real program is.
_ASK_WHERE = {
    "node": (("node", "--print", "process.execPath"), ""),
    "rustc": (("rustc", "--print", "sysroot"), "bin/rustc"),
    "cargo": (("rustc", "--print", "sysroot"), "bin/cargo"),
    "go": (("go", "env", "GOROOT"), "bin/go"),
}


class Tool(NamedTuple):
    executable: str
    readable: tuple[str, ...]


def is_known(name: str) -> bool:
    return name in PYTHONS or name in CURES


@cache
def find_tool(name: str) -> Tool | None:
    if name in PYTHONS:
        return _python()
    path = _locate(name)
    if path is None or not path.is_file():
        return None
    if holder_of(path, system_paths()):
        return Tool(str(path), ())
    real = path.resolve()
    names = (*_IN_A_PREFIX, *_IN_GOS_ROOT) if name == "go" else _IN_A_PREFIX
    return Tool(str(real), (str(real), *_parts_of(real.parent.parent, names)))


def is_in_system(name: str) -> bool:
    """Return whether a bot can run the host's program of this name or path."""
    found = None if name.startswith(".") else shutil.which(name, path=SYSTEM_PATH)
    return bool(
        found and Path(found).is_absolute() and holder_of(Path(found).parent, system_paths())
    )


def installed_tools() -> list[Tool]:
    return [tool for name in (PYTHONS[0], *CURES) if (tool := find_tool(name))]


def user_packages() -> list[str]:
    """Return the folders of `pip install --user`, which a bot with another HOME would not find."""
    folder = site.getusersitepackages()
    return [folder] if site.ENABLE_USER_SITE and Path(folder).is_dir() else []


def _python() -> Tool:
    prefixes = dict.fromkeys((sys.prefix, sys.base_prefix))
    parts = [part for prefix in prefixes for part in _parts_of(Path(prefix))]
    return Tool(sys.executable, (*parts, *user_packages(), str(Path(arena.__file__).parent)))


def _locate(name: str) -> Path | None:
    if name in _ASK_WHERE:
        question, below = _ASK_WHERE[name]
        try:
            # From /, because a file in an entrant's folder can redirect a shim.
            answer = subprocess.run(question, cwd="/", capture_output=True, text=True, check=True)
        except (FileNotFoundError, PermissionError, subprocess.CalledProcessError):
            return None
        return Path(answer.stdout.strip(), below)
    # A C compiler from elsewhere needs more files than can be guessed.
    found = (name in ("cc", "c++") and shutil.which(name, path=SYSTEM_PATH)) or shutil.which(name)
    return Path(found) if found else None


def _parts_of(prefix: Path, names: tuple[str, ...] = _IN_A_PREFIX) -> list[str]:
    return [str(prefix / name) for name in names if (prefix / name).exists()]
