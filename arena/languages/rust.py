"""Rust: a source file with its modules, or a Cargo project."""

import re
from pathlib import Path

from arena.languages import starting_in
from arena.languages.bot_files import BUILD_FOLDER, BotFiles, as_argument
from arena.languages.language import Language, Proposal, containing
from arena.languages.toolchains import Tool, by_asking
from arena.records.settings import Recipe

# The target folder is large, so only its programs are kept.
_CARGO = (
    'cargo build --release --offline --target-dir "$TMPDIR/target"{options} && '
    f'mkdir {BUILD_FOLDER} && find "$TMPDIR/target/release" -maxdepth 1 -type f ! -name "*.*" '
    f"-exec cp {{{{}}}} {BUILD_FOLDER} ';'"
)
# `cargo vendor` keeps its settings and checksums in files that start with a dot.
_VENDORED = (
    """for crate in vendor/*/; do echo '{"files":{}}' > "$crate.cargo-checksum.json"; done"""
)
_FROM_VENDOR = (
    """ --config 'source.crates-io.replace-with="vendor"'"""
    """ --config 'source.vendor.directory="vendor"'"""
)
# Cargo refuses a newer one outright, even if the code needs nothing new.
_LEAST_RUST = r"(?m)^rust-version\b.*"
_WHERE = ("rustc", "--print", "sysroot")
_SAMPLE = 'fn main() { println!("ok"); }'
_CARGO_SAMPLE = '[package]\nname = "bot"\nversion = "0.1.0"'


def _proposals(files: BotFiles, entry: Path) -> list[Proposal]:
    program = files.program_name
    build = ("rustc", "-O", "--edition=2021", "--crate-name=bot", "-o", program, as_argument(entry))
    return starting_in(entry, Recipe(build, (f"./{program}",)))


def _cargo_project(files: BotFiles) -> Proposal | None:
    if not (file := files.at_top("Cargo.toml")):
        return None
    build = _CARGO.format(options="")
    if any(path.match("vendor/*/Cargo.toml") for path in files.all):
        build = f"rm -f Cargo.lock && {_VENDORED} && {_CARGO.format(options=_FROM_VENDOR)}"
    return Proposal(Recipe(build, ()), "a Cargo project", (file,), runs_what_is_made=True)


RUST = Language(
    name="rust",
    title="Rust",
    suffixes=(".rs",),
    proposals=_proposals,
    starter="main.rs",
    comment="//",
    sample=_SAMPLE,
    compiler=Tool("rustc", "Install Rust", by_asking(_WHERE, "bin/rustc")),
    other_tools=(Tool("cargo", "Install Rust", by_asking(_WHERE, "bin/cargo")),),
    starts_a_program=containing(r"\bfn main\("),
    project_files=("cargo.toml",),
    build_tools={"cargo.toml": "cargo"},
    project_build=_cargo_project,
    fitted={"Cargo.toml": lambda text: re.sub(_LEAST_RUST, "", text)},
    project_samples={"Cargo": {"src/main.rs": _SAMPLE, "Cargo.toml": _CARGO_SAMPLE}},
    compiling_steps="rustc|cargo build",
    launchers="cargo run",
    # With no network, Cargo would only wait and try again.
    build_variables={"CARGO_NET_OFFLINE": "true"},
    build_hints=(
        (
            "no matching package named|can't checkout from|offline mode",
            "A build has no network. Run `cargo vendor`, and bring the folder vendor/.",
        ),
    ),
)
LANGUAGES = (RUST,)
