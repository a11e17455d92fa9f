"""This module builds and runs a one-line program with each toolchain, as a bot would be."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path

from arena.bots.bot_store import BotStore
from arena.bots.makefiles import with_made_program
from arena.bots.recognition import proposals_for
from arena.checks.guards import Finding
from arena.errors import ArenaError, FaultError
from arena.languages import languages
from arena.records.settings import Limits
from arena.sandbox import scratch
from arena.sandbox.log import CappedLog
from arena.sandbox.process import Process
from arena.sandbox.program import SandboxConfig
from arena.text import printable


def toolchain_findings(sandbox_config: SandboxConfig) -> Iterator[Finding]:
    for toolchain, files in _samples().items():
        with scratch.temporary(sandbox_config.workspace) as folder:
            try:
                problem, hint = _problem(files, folder, sandbox_config), ""
            except ArenaError as error:
                problem, hint = str(error).removesuffix("."), error.hint
            yield Finding(toolchain, problem, essential=False, hint=hint)
    problem = None if shutil.which("npm") else "this host does not have it. Install npm"
    yield Finding("npm, for Node's packages and TypeScript", problem, essential=False)


def _samples() -> dict[str, Mapping[str, str]]:
    """Return the files of programs that print `ok`, by the toolchain that each tries."""
    samples: dict[str, Mapping[str, str]] = {
        each.title: {each.starter: each.sample}
        for each in languages()
        if each.starter and each.sample
    }
    for language in languages():
        samples |= language.projects.samples
    return samples


def _problem(files: Mapping[str, str], folder: Path, sandbox_config: SandboxConfig) -> str | None:
    limits, log = Limits(), CappedLog()
    store = BotStore(folder / "bots", folder / "builds", sandbox_config)
    for each in (store.snapshots, store.builds):
        each.mkdir()
    for name, text in files.items():
        file = folder / "source" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    version = store.take(folder / "source").version
    store.trusted.add(version)
    snapshot = store.snapshot(version)
    proposal = proposals_for(snapshot)[0]
    recipe = proposal.recipe
    if proposal.runs_what_is_made:
        built = store.ready_folder(version, recipe, store.packages.installed(()))
        recipe = with_made_program(recipe, snapshot, built)
    program = store.program(version, limits.memory_mb, recipe)
    try:
        with closing(Process(program, sandbox_config, limits.memory_mb, log)) as process:
            reply = process.exchange(b"\n", limits.start_seconds)
    except FaultError as fault:
        return f"it {fault.detail}: {printable(log.text()[-300:].strip())}"
    return None if reply == b"ok" else f"it wrote {reply[:200]!r} to stdout"
