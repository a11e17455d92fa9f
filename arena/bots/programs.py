"""This module turns a bot's commands into programs that the sandbox can start on this host."""

import os
import shlex
import shutil
import site
import sys
from pathlib import Path

from msgspec.structs import replace

from arena.bots import toolchains
from arena.bots.languages import Command
from arena.bots.packages.store import Installed
from arena.bots.toolchains import PYTHON_NAME, PYTHONS, Tool
from arena.errors import InputError, UnfitHostError
from arena.protocol.requests import PROTOCOL
from arena.sandbox.files import SYSTEM_PATH, holder_of, system_paths
from arena.sandbox.program import SCRATCH, Program
from arena.text import quoted

_INTERPRETERS = {".py": ("python",), ".js": ("node",), ".mjs": ("node",), ".jar": ("java", "-jar")}
_RUNTIME_OVERHEAD_MB = 128
_LONGEST_SHEBANG = 256
# Its settings.xml may hold the organiser's passwords, so a build is given an empty one.
_MAVEN_FILES = ("/etc/maven/m2.conf", "/etc/maven/logging", "/etc/maven/toolchains.xml")
_MAVEN = """mvn() { echo '<settings/>' > ~/maven.xml; command mvn -gs ~/maven.xml "$@"; }; """
_FOR_BUILDS = {
    # A `build` in bot.toml has always remade every target.
    "MAKEFLAGS": "--always-make",
    # With no network, these would only wait and try again.
    "CARGO_NET_OFFLINE": "true",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "PIP_NO_INDEX": "1",
    "npm_config_offline": "true",
}


def bot_program(run: Command, folder: Path, memory_mb: int, confined: bool) -> Program:
    name, *arguments = _with_interpreter(run, folder)
    tool = Tool(name, ()) if name.startswith("./") else _tool(name, SYSTEM_PATH, confined)
    if name.startswith("./") and not os.access(folder / name, os.X_OK):
        raise UnfitHostError(
            "the home's disk is mounted noexec.", hint="Name another home with --home."
        )
    # Left alone, collectors size the heap by the host's memory, and so pass the limit on garbage.
    heap_mb = max(memory_mb - _RUNTIME_OVERHEAD_MB, memory_mb // 2)
    if name == "java":
        # One processor also means the serial collector, and few threads.
        quiet = ["-XX:ActiveProcessorCount=1", "-XX:-UsePerfData", "-XX:+DisplayVMOutputToStderr"]
        logs = ["-Xlog:disable", "-Xlog:all=warning:stderr"]
        folders = [f"-D{key}={SCRATCH}" for key in ("java.io.tmpdir", "user.home")]
        arguments[:0] = [f"-Xmx{heap_mb}m", *quiet, *logs, *folders]
    environment = {
        **_environment(SYSTEM_PATH, confined),
        "ARENA_PROTOCOL": str(PROTOCOL),
        "NODE_OPTIONS": f"--max-old-space-size={heap_mb} --max-semi-space-size={heap_mb // 32}",
        "GOMEMLIMIT": f"{heap_mb}MiB",
        "GOMAXPROCS": "2",  # On a large host, it would start more threads than a bot may.
        "PYTHONHASHSEED": "0",  # The order of a set of cards would otherwise vary between runs.
        "PYTHONDONTWRITEBYTECODE": "1",
        # Idle threads in these pools spin, and the bot would be charged for it.
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    }
    return Program((tool.executable, *arguments), str(folder), environment, tool.readable)


def build_program(build: Command | str, folder: Path, confined: bool) -> Program:
    tools = toolchains.installed_tools()
    added = (str(Path(tool.executable).parent) for tool in tools if tool.readable)
    search_path = ":".join(dict.fromkeys((*added, *SYSTEM_PATH.split(":"))))
    if build[:1] == ("mvn",):
        build = shlex.join(build)
    if isinstance(build, str):
        first_word = next(iter(build.split()), "")
        if toolchains.is_known(first_word) or first_word == "cmake":
            _tool(first_word, search_path, confined)
        aliases = "".join(
            f'{name}() {{ {shlex.quote(sys.executable)} "$@"; }}; ' for name in PYTHONS
        )
        argv: Command = ("/bin/sh", "-c", aliases + _MAVEN + build)
    else:
        name, *arguments = _with_interpreter(build, folder)
        executable = name if name.startswith("./") else _tool(name, search_path, confined)[0]
        argv = (executable, *arguments)
    readable = tuple(dict.fromkeys(path for tool in tools for path in tool.readable))
    readable += tuple(filter(os.path.exists, _MAVEN_FILES))
    environment = {**_environment(search_path, confined), **_FOR_BUILDS}
    return Program(argv, str(folder), environment, readable)


def with_packages(program: Program, installed: Installed) -> Program:
    """Return the program with the right to read its packages, which come before the host's."""
    python, node = installed
    environment = dict(program.environment)
    if python:
        own = environment.get("PYTHONPATH", "").split(":")
        environment["PYTHONPATH"] = ":".join(filter(None, (*own, str(python))))
    if node:
        environment["PATH"] = f"{node / '.bin'}:{environment['PATH']}"
    readable = (*program.runtime, *(str(folder) for folder in installed if folder))
    return replace(program, environment=environment, runtime=readable)


def _environment(search_path: str, confined: bool) -> dict[str, str]:
    environment = {"PATH": _searched(search_path, confined), "LANG": "C.UTF-8", "USER": "bot"}
    if toolchains.user_packages():
        environment["PYTHONUSERBASE"] = site.getuserbase()
    return environment


def _searched(search_path: str, confined: bool) -> str:
    return search_path if confined else f"{search_path}:{os.environ.get('PATH', '')}"


def _with_interpreter(command: Command, folder: Path) -> Command:
    """Name a script's interpreter outright, since `env` could not start it in the sandbox."""
    name, *arguments = command
    file = Path(os.path.normpath(folder / name))
    is_own = file.is_relative_to(folder) and os.path.isfile(file)
    if name.startswith("/") or toolchains.is_known(name) or ("/" not in name and not is_own):
        return command
    if not is_own:
        raise InputError(
            f"there is no {quoted(name)} among its files. In bot.toml, make `run` name the "
            'program that is there, or that the build makes, as in: run = "./player"'
        )
    with file.open("rb") as script:
        first_line = script.readline(_LONGEST_SHEBANG).decode("utf-8-sig", errors="replace")
    interpreter = list(_INTERPRETERS.get(file.suffix.lower(), ()))
    if not interpreter and first_line.startswith("#!") and "\0" not in first_line:
        words = first_line[2:].split()
        interpreter = [word for word in words if Path(word).name != "env" and word != "-S"]
        interpreter[:1] = [Path(word).name for word in interpreter[:1]]
    return (*interpreter, f"./{file.relative_to(folder)}", *arguments)


def _tool(name: str, search_path: str, confined: bool) -> Tool:
    if toolchains.is_known(name):
        tool = toolchains.find_tool(name)
    else:
        found = shutil.which(name, path=_searched(search_path, confined))
        usable = found and (not confined or holder_of(Path(found), system_paths()))
        tool = Tool(found, ()) if found and usable else None
    if tool is None:
        raise InputError(lack_of(name))
    return tool


def lack_of(name: str) -> str:
    """Return the sentences that say why a bot cannot use a program, and what to do."""
    cure = toolchains.CURES.get(
        name, "Do without it, or ask the organiser to install it under /usr"
    )
    if PYTHON_NAME.fullmatch(name):
        cure = "Write `python`, and list your packages in a requirements.txt"
    everywhere = f"{Path(sys.executable).parent}:{os.environ.get('PATH', '')}"
    if toolchains.is_known(name) or not shutil.which(name, path=everywhere):
        return f"it needs {quoted(name)}, which this host does not have. {cure}."
    return (
        f"it needs {quoted(name)}, which this host has only where no bot can read it, such as in a "
        f"virtual environment. {cure}."
    )
