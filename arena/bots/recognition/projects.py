"""This module gives the builds of Cargo, Go modules and CMake."""

import re
import shlex
from collections.abc import Iterator

from arena.bots.recognition.entry_file import entry_files
from arena.bots.recognition.files import BotFiles, as_argument
from arena.bots.recognition.proposal import Proposal
from arena.records.settings import Recipe

OUTPUT = ".build"
"""Programs are made in this folder. No snapshot holds a name that starts with a dot."""

# The target folder is large, so only its programs are kept.
_CARGO = (
    'cargo build --release --offline --target-dir "$TMPDIR/target"{options} && '
    f'mkdir {OUTPUT} && find "$TMPDIR/target/release" -maxdepth 1 -type f ! -name "*.*" '
    f"-exec cp {{{{}}}} {OUTPUT} ';'"
)
# `cargo vendor` keeps its settings and checksums in files that start with a dot.
_VENDORED = (
    """for crate in vendor/*/; do echo '{"files":{}}' > "$crate.cargo-checksum.json"; done"""
)
_FROM_VENDOR = (
    """ --config 'source.crates-io.replace-with="vendor"'"""
    """ --config 'source.vendor.directory="vendor"'"""
)
# With --always-make, CMake's own makefiles would configure the project again and again.
_CMAKE = (
    f"cmake -S . -B {OUTPUT} -DCMAKE_BUILD_TYPE=Release "
    f"-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON -DCMAKE_PLATFORM_NO_VERSIONED_SONAME=ON && "
    f"MAKEFLAGS= cmake --build {OUTPUT} --parallel 2"
)
# Before 1.21, Go refuses a go.mod that names a toolchain or a version of three parts.
_NEWER_GO_MOD = r"^toolchain |^go \d+\.\d+\.\d"
_FOR_OLDER_GO = r"sed -E -i.old '/^toolchain /d; s/^(go [0-9]+\.[0-9]+).*/\1/' go.mod"


def compiled_projects(files: BotFiles) -> Iterator[Proposal]:
    """Yield a proposal for each project file that builds a program, other than a Makefile."""
    if file := files.at_top("Cargo.toml"):
        build = _CARGO.format(options="")
        if any(path.match("vendor/*/Cargo.toml") for path in files.all):
            build = f"rm -f Cargo.lock && {_VENDORED} && {_CARGO.format(options=_FROM_VENDOR)}"
        yield Proposal(Recipe(build, ()), "a Cargo project", (file,), runs_what_is_made=True)
    if file := files.at_top("go.mod"):
        packages = dict.fromkeys(as_argument(entry.parent) for entry in entry_files(files, "Go"))
        build = shlex.join(("go", "build", "-o", f"{OUTPUT}/", *packages))
        if re.search(_NEWER_GO_MOD, files.text(file), re.MULTILINE):
            build = f"go mod edit -json > /dev/null 2>&1 || {_FOR_OLDER_GO}; {build}"
        yield Proposal(Recipe(build, ()), "a Go module", (file,), runs_what_is_made=True)
    if file := files.at_top("CMakeLists.txt"):
        renamed = "" if file.name == "CMakeLists.txt" else f"cp {file} CMakeLists.txt && "
        recipe = Recipe(renamed + _CMAKE, ())
        yield Proposal(recipe, "a CMake project", (file,), runs_what_is_made=True)
