"""A bot's commands as programs that the sandbox can start here, and why a build failed."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping
from functools import cache
from glob import glob
from pathlib import Path

from msgspec.structs import replace

from arena.bots.file_hints import misplaced_file
from arena.bots.packages.package_store import Installed
from arena.errors import InputError, UnfitHostError
from arena.languages import find_tool, installed_tools, known_tools, language_run_by, languages
from arena.languages.python import PYTHONS, interpreter_to_keep_warm
from arena.languages.toolchains import Command, Installation, shell_line
from arena.protocol.requests import PROTOCOL
from arena.sandbox.files import SYSTEM_PATH, holder_of, system_paths
from arena.sandbox.program import Program
from arena.text import printable, quoted

_INTERPRETERS = {
    suffix: words for each in languages() for suffix, words in each.interpreters.items()
}
_BUILD_FUNCTIONS = {
    name: body for each in languages() for name, body in each.build_functions.items()
}
# Only a shell has those functions, and only a known tool is found without its function.
_NEEDING_A_SHELL = [(name,) for name in _BUILD_FUNCTIONS if name not in known_tools()]
_RUNTIME_OVERHEAD_MB = 128
_LONGEST_SHEBANG = 256

_SHOWN_BUILD_LINES = 40
_SHOWN_BUILD_COLUMNS = 300
# The first whose pattern is in the command or its output.
_BUILD_HINTS = (
    *(hint for language in languages() for hint in language.build_hints),
    (
        r"\bpip3? install|\bnpm (?:install|ci|i)\b",
        "A build has no network. Remove the install step: the packages in requirements.txt, "
        "pyproject.toml and package.json are installed before the build starts.",
    ),
    (
        "FetchContent|ExternalProject|Could not resolve host|git clone",
        "A build has no network. Bring each library's source in a folder of the project.",
    ),
    (
        "Permission denied|not permitted",
        "A build reads only its own folder and the toolchain, and has no network.",
    ),
)
_NOT_FOUND = r"(?:sh: \d+|make\S{0,9}): ([\w+.-]{1,40}): (?:not found|No such file or directory)$"


def bot_program(run: Command, folder: Path, memory_mb: int, confined: bool) -> Program:
    name, *arguments = _with_interpreter(run, folder)
    tool = Installation(name, ()) if name.startswith("./") else _tool(name, SYSTEM_PATH, confined)
    if name.startswith("./") and not os.access(folder / name, os.X_OK):
        raise UnfitHostError(
            "the home's disk is mounted noexec.", hint="Name another home with --home."
        )
    # Left alone, collectors size the heap by the host's memory, and so pass the limit on garbage.
    heap_mb = max(memory_mb - _RUNTIME_OVERHEAD_MB, memory_mb // 2)
    if name in known_tools():
        arguments[:0] = known_tools()[name].options(heap_mb)
    environment = {
        **_environment(SYSTEM_PATH, confined),
        "ARENA_PROTOCOL": str(PROTOCOL),
        # Idle threads in these pools spin, and the bot would be charged for it.
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    }
    for each in languages():
        environment |= each.variables(heap_mb)
    readable = (*tool.readable, *_readable_by_all())
    interpreter = (
        interpreter_to_keep_warm(_environment(SYSTEM_PATH, True)) if name in PYTHONS else None
    )
    argv = (tool.executable, *arguments)
    return Program(argv, str(folder), environment, readable, interpreter=interpreter)


def build_program(build: Command | str, folder: Path, confined: bool) -> Program:
    tools = installed_tools()
    added = (str(Path(tool.executable).parent) for tool in tools if tool.readable)
    search_path = ":".join(dict.fromkeys((*added, *SYSTEM_PATH.split(":"))))
    if isinstance(build, tuple) and build[:1] in _NEEDING_A_SHELL:
        build = shlex.join(build)
    if isinstance(build, str):
        first_word = next(iter(build.split()), "")
        if first_word in known_tools() or first_word == "cmake":
            _tool(first_word, search_path, confined)
        functions = "".join(f"{name}() {{ {body} }}; " for name, body in _BUILD_FUNCTIONS.items())
        argv: Command = ("/bin/sh", "-c", functions + build)
    else:
        name, *arguments = _with_interpreter(build, folder)
        executable = name if name.startswith("./") else _tool(name, search_path, confined)[0]
        argv = (executable, *arguments)
    readable = [*_readable_by_all(), *(path for tool in tools for path in tool.readable)]
    # The docs promise that `make` in a bot.toml's `build` remakes every target.
    environment = {**_environment(search_path, confined), "MAKEFLAGS": "--always-make"}
    for each in languages():
        readable += (path for pattern in each.build_readable for path in glob(pattern))
        environment |= each.build_variables
    return Program(argv, str(folder), environment, tuple(dict.fromkeys(readable)))


def build_report(build: Command | str, failure: str, output: str, folder: Path) -> str:
    """Return what to tell an author whose build failed."""
    lines = [f"$ {shell_line(build)}", *output.splitlines()]
    text = "\n".join(lines)
    advice = [sentence for pattern, sentence in _BUILD_HINTS if re.search(pattern, text)][:1]
    if cause := misplaced_file(output, folder, is_build=True):
        advice = [f"Likely cause: {cause}"]
    if not advice and (missing := re.search(_NOT_FOUND, text, re.MULTILINE)):
        advice = [f"It {_lack_of(missing[1])}"]
    if len(lines) > _SHOWN_BUILD_LINES:
        half = _SHOWN_BUILD_LINES // 2
        lines[half:-half] = ["..."]
    shown = (f"    {printable(line[:_SHOWN_BUILD_COLUMNS].expandtabs())}" for line in lines)
    return "\n".join([f"the build {failure}:", *shown, *advice])


def with_packages(program: Program, installed: Installed) -> Program:
    """Return the program with the right to read its packages, which come before the host's."""
    python, node = installed
    variables = {"PYTHONPATH": str(python)} if python else {}
    if node:
        variables["PATH"] = f"{node / '.bin'}:{program.environment['PATH']}"
    readable = (*program.runtime, *(str(folder) for folder in installed if folder))
    return with_variables(replace(program, runtime=readable), variables)


def with_variables(program: Program, variables: Mapping[str, str]) -> Program:
    """Return the program with these set. A PYTHONPATH goes before the one that it has."""
    environment = {**program.environment, **variables}
    if path := ":".join(
        filter(None, (e.get("PYTHONPATH") for e in (variables, program.environment)))
    ):
        environment["PYTHONPATH"] = path
    return replace(program, environment=environment)


def _environment(search_path: str, confined: bool) -> dict[str, str]:
    return {"PATH": _searched(search_path, confined), "LANG": "C.UTF-8", "USER": "bot"}


@cache
def _readable_by_all() -> tuple[str, ...]:
    return tuple(
        path for each in languages() for pattern in each.readable for path in glob(pattern)
    )


def _searched(search_path: str, confined: bool) -> str:
    return search_path if confined else f"{search_path}:{os.environ.get('PATH', '')}"


def _with_interpreter(command: Command, folder: Path) -> Command:
    """Name a script's interpreter outright, since `env` could not start it in the sandbox."""
    name, *arguments = command
    file = Path(os.path.normpath(folder / name))
    is_own = file.is_relative_to(folder) and os.path.isfile(file)
    if name.startswith("/") or name in known_tools() or ("/" not in name and not is_own):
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


def _tool(name: str, search_path: str, confined: bool) -> Installation:
    if name in known_tools():
        tool = find_tool(name)
    else:
        found = shutil.which(name, path=_searched(search_path, confined))
        usable = found and (not confined or holder_of(Path(found), system_paths()))
        tool = Installation(found, ()) if found and usable else None
    if tool is None:
        raise InputError(f"it {_lack_of(name)}")
    return tool


def _lack_of(name: str) -> str:
    """Return why a bot cannot use a program and what to do, as the words that follow "it"."""
    language = language_run_by(name)
    tool = known_tools().get(name) or (language.runtime if language else None)
    cure = tool.cure if tool else "Do without it, or ask the organiser to install it under /usr"
    everywhere = f"{Path(sys.executable).parent}:{os.environ.get('PATH', '')}"
    if name in known_tools() or not shutil.which(name, path=everywhere):
        return f"needs {quoted(name)}, which this host does not have. {cure}."
    return (
        f"needs {quoted(name)}, which is installed in a place that bots cannot read, such as a "
        f"virtual environment. {cure}."
    )
