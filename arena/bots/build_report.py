"""This module tells a bot's author why its build failed."""

import shlex
from pathlib import Path

from arena.bots.languages import Command
from arena.bots.manifest import FILE_NAME
from arena.text import printable

_SHOWN_BUILD_LINES = 40
_SHOWN_BUILD_COLUMNS = 300
_PROJECT_FILES = {
    "makefile": ("make", "./PROGRAM"),
    "cargo.toml": ("cargo build --release --offline", "./target/release/PROGRAM"),
}


def build_report(build: Command | str, failure: str, output: str, source: Path) -> str:
    lines = [f"$ {build if isinstance(build, str) else shlex.join(build)}", *output.splitlines()]
    if len(lines) > _SHOWN_BUILD_LINES:
        half = _SHOWN_BUILD_LINES // 2
        lines[half:-half] = ["..."]
    shown = (f"    {printable(line[:_SHOWN_BUILD_COLUMNS].expandtabs())}" for line in lines)
    advice = []
    if "Permission denied" in output or "not permitted" in output:
        advice = ["A build reads only its own folder and the toolchain, and has no network."]
    names = {file.name.lower() for file in source.iterdir()}
    for project, (tool, program) in _PROJECT_FILES.items():
        if project in names and FILE_NAME not in names:
            advice.append(
                f'To build it your own way, add a {FILE_NAME} with: build = "{tool}" and, on the '
                f'next line: run = "{program}"'
            )
    return "\n".join([f"the build {failure}:", *shown, *advice])
