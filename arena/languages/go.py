"""Go: the source files of one folder, or a module."""

import re
import shlex
from pathlib import Path

from arena.languages import sources_of, starting_in
from arena.languages.bot_files import BUILD_FOLDER, BotFiles, as_argument
from arena.languages.entry_file import compiled_with, entry_files
from arena.languages.language import Language, Proposal, containing
from arena.languages.toolchains import Tool, by_asking
from arena.records.settings import Recipe

# Before 1.21, Go refuses a go.mod that names a toolchain or a version of three parts.
_NEWER_GO_MOD = r"^toolchain |^go \d+\.\d+\.\d"
_FOR_OLDER_GO = r"sed -E -i.old '/^toolchain /d; s/^(go [0-9]+\.[0-9]+).*/\1/' go.mod"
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
    if re.search(_NEWER_GO_MOD, files.text(file), re.MULTILINE):
        build = f"go mod edit -json > /dev/null 2>&1 || {_FOR_OLDER_GO}; {build}"
    return Proposal(Recipe(build, ()), "a Go module", (file,), runs_what_is_made=True)


def _variables(heap_mb: int) -> dict[str, str]:
    # On a large host, it would start more threads than a bot may.
    return {"GOMEMLIMIT": f"{heap_mb}MiB", "GOMAXPROCS": "2"}


GO = Language(
    name="go",
    title="Go",
    suffixes=(".go",),
    proposals=_proposals,
    starter="bot.go",
    sample='package main\nimport "os"\nfunc main() { os.Stdout.WriteString("ok\\n") }',
    compiler=Tool("go", "Install Go", by_asking(("go", "env", "GOROOT"), "bin/go", _IN_ITS_ROOT)),
    starts_a_program=containing(r"^func main\("),
    project_files=("go.mod",),
    build_tools={"go.mod": "go"},
    project_build=_module,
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
    ),
)
LANGUAGES = (GO,)
