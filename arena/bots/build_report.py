"""This module tells a bot's author why its build failed."""

import re

from arena.bots.languages import Command, shell_line
from arena.bots.programs import lack_of
from arena.text import printable

MAVEN_ADVICE = (
    "Maven and Gradle need the network, which no build has. Bring the sources with each library's "
    "jar in lib/, or a runnable jar that holds them all."
)

_SHOWN_BUILD_LINES = 40
_SHOWN_BUILD_COLUMNS = 300
# The first whose pattern is in the command or its output.
_ADVICE = (
    (r"\bmvnw?\b|\bgradlew?\b", MAVEN_ADVICE),
    (
        "unmappable character",
        "Save the source as UTF-8, which is not Eclipse's default on Windows.",
    ),
    (
        r"package [\w.]{1,200} does not exist",
        "Bring each library's jar in lib/, as `mvn dependency:copy-dependencies "
        "-DoutputDirectory=lib` does, or submit a runnable jar that holds them all.",
    ),
    (
        "no matching package named|can't checkout from|offline mode",
        "A build has no network. Run `cargo vendor`, and bring the folder vendor/.",
    ),
    (
        r"GOPROXY=off|missing go\.sum entry|no required module provides",
        "A build has no network. Run `go mod vendor`, and bring the folder vendor/.",
    ),
    (
        r"\bpip3? install|\bnpm (?:install|ci|i)\b",
        "A build has no network, and needs no step that installs: the packages in "
        "requirements.txt, pyproject.toml and package.json are there before it starts.",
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


def build_report(build: Command | str, failure: str, output: str) -> str:
    lines = [f"$ {shell_line(build)}", *output.splitlines()]
    text = "\n".join(lines)
    advice = [sentence for pattern, sentence in _ADVICE if re.search(pattern, text)][:1]
    if not advice and (missing := re.search(_NOT_FOUND, text, re.MULTILINE)):
        advice = ["I" + lack_of(missing[1])[1:]]
    if len(lines) > _SHOWN_BUILD_LINES:
        half = _SHOWN_BUILD_LINES // 2
        lines[half:-half] = ["..."]
    shown = (f"    {printable(line[:_SHOWN_BUILD_COLUMNS].expandtabs())}" for line in lines)
    return "\n".join([f"the build {failure}:", *shown, *advice])
