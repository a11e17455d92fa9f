"""Go: the source files of one folder, or a module."""

import re
import shlex
from pathlib import Path

from arena.languages import find_tool, sources_of, starting_in
from arena.languages.bot_files import BUILD_FOLDER, BotFiles, as_argument
from arena.languages.entry_file import compiled_with, entry_files
from arena.languages.language import Language, Proposal, containing
from arena.languages.toolchains import RELEASE, Release, Tool, by_asking, release_of
from arena.records.settings import Recipe

# As in go.mod and go.work, and in vendor/modules.txt.
_GO_LINE = re.compile(rf"^((?:## (?:explicit; )?)?go[ \t]+)({RELEASE})\w*", re.MULTILINE)
_NEWER_DIRECTIVES = re.compile(
    r"^(?:toolchain|godebug|tool|ignore)\b[ \t]*(?:\([^()]*\)|.*)", re.MULTILINE
)
_FIRST_WITH_TOOLCHAINS = (1, 21)
_FIRST_WITH_FRESH_VARIABLES = (1, 22)
_IN_ITS_ROOT = ("pkg", "src", "VERSION", "go.env")


def _proposals(files: BotFiles, entry: Path) -> list[Proposal]:
    package = [file for file in sources_of(files, GO) if file.parent == entry.parent]
    sources = map(as_argument, compiled_with(files, entry, package))
    program = files.program_name
    return starting_in(entry, Recipe(("go", "build", "-o", program, *sources), (f"./{program}",)))


def _module(files: BotFiles) -> Proposal | None:
    if not (file := files.at_top("go.mod")):
        return None
    packages = dict.fromkeys(as_argument(entry.parent) for entry in entry_files(files, GO))
    build = shlex.join(("go", "build", "-o", f"{BUILD_FOLDER}/", *packages))
    notes = []
    host, asked = _hosts_release(), _GO_LINE.search(files.text(file))
    if host and asked and Release.of(asked[2])[:2] > host[:2]:
        notes.append(
            f"{file} asks for Go {asked[2]}, but it is built with this host's Go {host}, and so "
            "cannot use newer features."
        )
        if host < _FIRST_WITH_FRESH_VARIABLES <= Release.of(asked[2]):
            notes.append(
                "In that version, all the closures of a loop share its variable. Copy it first: i "
                ":= i"
            )
    recipe = Recipe(build, ())
    return Proposal(recipe, "a Go module", (file,), runs_what_is_made=True, notes=tuple(notes))


def _for_hosts_go(text: str) -> str:
    """Lower each release that the text asks for to the host's, and drop what that cannot read."""
    if not (host := _hosts_release()):
        return text
    # Before that, a release has two parts.
    parts = 2 if host < _FIRST_WITH_TOOLCHAINS else 3

    def lowered(line: re.Match[str]) -> str:
        return line[1] + str(Release(min(Release.of(line[2]), host)[:parts]))

    fitted = _GO_LINE.sub(lowered, text)
    return _NEWER_DIRECTIVES.sub("", fitted) if fitted != text or parts == 2 else text


def _hosts_release() -> Release | None:
    go = find_tool("go")
    return release_of(go.executable if go else None, "version")


def _variables(heap_mb: int) -> dict[str, str]:
    # On a large host, it would start more threads than a bot may.
    return {"GOMEMLIMIT": f"{heap_mb}MiB", "GOMAXPROCS": "2"}


GO = Language(
    name="go",
    title="Go",
    suffixes=(".go",),
    proposals=_proposals,
    starter="bot.go",
    comment="//",
    sample='package main\nimport "os"\nfunc main() { os.Stdout.WriteString("ok\\n") }',
    compiler=Tool("go", "Install Go", by_asking(("go", "env", "GOROOT"), "bin/go", _IN_ITS_ROOT)),
    starts_a_program=containing(r"^func main\("),
    project_files=("go.mod",),
    build_tools={"go.mod": "go"},
    project_build=_module,
    fitted=dict.fromkeys(("go.mod", "go.work", "vendor/modules.txt"), _for_hosts_go),
    compiling_steps="go build",
    launchers="go run",
    variables=_variables,
    # With no network, it would only wait and try again.
    build_variables={"GOPROXY": "off", "GOTOOLCHAIN": "local"},
    build_hints=(
        (
            r"GOPROXY=off|missing go\.sum entry|no required module provides",
            "A build has no network. Run `go mod vendor`, and bring the folder vendor/.",
        ),
        (
            r"requires go1\.\d+ or later|is not in (?:GOROOT|std)|undefined: (?:min|max|clear)\b"
            r"|cannot range over",
            "It may use something that this host's Go is too old for. Do without that, or ask the "
            "organiser for a newer Go.",
        ),
    ),
)
LANGUAGES = (GO,)
