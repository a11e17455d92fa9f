"""The doctor's tests of this host: each guard of the sandbox, and each toolchain."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.bot_store import BotStore
from arena.bots.makefiles import with_made_program
from arena.bots.programs import bot_program
from arena.bots.recognition import proposals_for
from arena.errors import ArenaError, FaultError, KilledError
from arena.languages import languages
from arena.records.settings import Limits
from arena.sandbox import host, scratch, usage
from arena.sandbox.limits import MAX_THREADS, SCRATCH_FILES
from arena.sandbox.log import CappedLog
from arena.sandbox.process import Process
from arena.sandbox.program import SandboxConfig
from arena.text import printable

_MEMORY_MB = 64
_PATIENCE = 10.0
_VARIABLE = "ARENA_CANARY"
_NO_NAMESPACES = (
    "not protected, because this host gives bots no mount namespace. {}. Run as root outside a "
    "container, or allow unprivileged user namespaces"
)
_ACCESS_TIMES = (
    "A bot could pass cards to a later table that way, unless the system's disk is mounted noatime"
)
_DESCRIPTORS = "Partners could spell out their hands by the descriptors that they open"


class Finding(NamedTuple):
    subject: str
    problem: str | None
    essential: bool = True
    hint: str = ""


class _Prober(NamedTuple):
    sandbox_config: SandboxConfig
    folder: Path
    is_warm: bool
    """Whether the canary starts as a Python script does, or else as every other program."""

    def start(self, *, confined: bool = True) -> Process:
        script = ("-P", str(Path(__file__).with_name("canary.py")))
        command = ("python", *(script if self.is_warm else ("-m", "arena.checks.canary")))
        program = bot_program(command, self.folder, _MEMORY_MB, confined)
        obstacle = (
            None if confined else ("the test program reaches its targets outside the sandbox")
        )
        config = replace(self.sandbox_config, obstacle=obstacle)
        return Process(replace(program, is_trusted=True), config, _MEMORY_MB, CappedLog())

    def outcome(self, *attempt: object, confined: bool = True, seconds: float = _PATIENCE) -> str:
        """Have the canary make an attempt, and return `done`, `refused` or its fault's kind."""
        with closing(self.start(confined=confined)) as process:
            try:
                _ask(process, "sleep", 0)
                return _ask(process, *attempt, seconds=seconds)
            except FaultError as fault:
                return fault.kind

    def barred(self, subject: str, *attempt: object) -> Finding:
        """Test that the sandbox refuses an attempt.

        The same attempt must work outside the sandbox, or its failure inside proves nothing.
        """
        if self.outcome(*attempt, confined=False) != "done":
            return Finding(subject, "not proved: it fails outside the sandbox too", essential=False)
        return self.expect("refused", subject, *attempt)

    def expect(
        self, expected: str, subject: str, *attempt: object, seconds: float = _PATIENCE
    ) -> Finding:
        outcome = self.outcome(*attempt, seconds=seconds)
        problem = f"the outcome was `{outcome}`, not `{expected}`"
        return Finding(subject, None if outcome == expected else problem)


def guard_findings(sandbox_config: SandboxConfig) -> Iterator[Finding]:
    """Test each of the sandbox's guards against canaries, for both ways in which a bot starts."""
    usual, warm = (_guards(sandbox_config, is_warm) for is_warm in (False, True))
    for one, other in zip(usual, warm, strict=True):
        if other.problem and not (one.problem and one.essential >= other.essential):
            yield other._replace(
                problem=f"{other.problem}, when it is forked from a running Python"
            )
        else:
            yield one
    with scratch.temporary(sandbox_config.workspace) as folder:
        is_warm = _Prober(sandbox_config, folder, True).outcome("find_warm_interpreter") == "done"
    problem = None if is_warm else "this host cannot fork it, so Python bots start more slowly"
    yield Finding(
        "has all these protections when it is forked from a running Python", problem, False
    )


def _guards(sandbox_config: SandboxConfig, is_warm: bool) -> Iterator[Finding]:
    with (
        scratch.temporary(sandbox_config.workspace) as own,
        scratch.temporary(sandbox_config.workspace) as other,
    ):
        prober = _Prober(sandbox_config, own, is_warm)
        yield from _files(prober, other)
        yield from _sockets(prober)
        yield from _processes(prober)
        yield from _limits(prober)


def _files(prober: _Prober, elsewhere: Path) -> Iterator[Finding]:
    outside, inside = elsewhere / "canary", prober.folder / "canary"
    for file in (outside, inside):
        file.write_text("canary")
    yield prober.expect("done", "reads its own folder", "read", str(inside))
    yield prober.barred("reads nothing in the home", "read", str(outside))
    yield prober.barred("writes nothing outside scratch", "write", str(elsewhere / "new"))
    yield prober.barred("leaves its own folder unchanged", "write", str(inside))
    yield prober.barred("changes no permissions", "chmod", str(outside))
    yield prober.barred("takes no lock", "lock", str(inside))
    os.utime(inside, (0, 0))
    prober.outcome("read", str(inside))
    problem = _NO_NAMESPACES.format(_ACCESS_TIMES) if inside.stat().st_atime else None
    yield Finding("leaves no access time on system files", problem, essential=False)
    os.environ[_VARIABLE] = "canary"
    yield prober.expect("refused", "sees none of your variables", "variable", _VARIABLE)


def _sockets(prober: _Prober) -> Iterator[Finding]:
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        name = f"\0arena-{secrets.token_hex(8)}"
        stack.enter_context(socket.create_server(name, family=socket.AF_UNIX))
        yield prober.barred("opens no TCP connection", "tcp", tcp.getsockname()[1])
        yield prober.barred("sends no UDP packet", "udp", udp.getsockname()[1])
        yield prober.barred("reaches no Unix socket", "unix", name)


def _processes(prober: _Prober) -> Iterator[Finding]:
    yield prober.barred("starts no process", "start_process")
    yield prober.barred("shares no memory", "share_memory")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        yield prober.barred("signals no other process", "signal", other.pid)
        yield prober.barred("inspects no other process", "read", f"/proc/{other.pid}/cmdline")
        hidden = prober.barred("sees no other process in /proc", "look", f"/proc/{other.pid}")
        if hidden.problem and not host.can_mount_read_only(prober.sandbox_config.workspace):
            hidden = Finding(hidden.subject, _NO_NAMESPACES.format(_DESCRIPTORS), essential=False)
        yield hidden

    # To the kernel, the thread that started a process is its parent, so a thread can stand in.
    with ThreadPoolExecutor(1) as referee:
        orphan = referee.submit(prober.start).result()
    with closing(orphan):
        try:
            _ask(orphan, "sleep", 0.2)
            problem = "it outlived its parent"
        except KilledError:
            problem = ""
        except FaultError as fault:
            problem = f"it {fault.detail}"
    yield Finding("dies with the referee", problem or None)


def _limits(prober: _Prober) -> Iterator[Finding]:
    yield prober.expect("memory", "keeps within its memory", "hold_memory", 2 * _MEMORY_MB)
    yield prober.expect("limit", "keeps within its threads", "hold_threads", 2 * MAX_THREADS)
    yield prober.expect("limit", "keeps within its scratch", "hold_files", 2 * SCRATCH_FILES)
    yield prober.expect("timeout", "is timed while computing", "compute", 2, seconds=0.05)
    yield prober.expect("timeout", "is timed while asleep", "sleep", 2, seconds=0.05)
    with closing(prober.start()) as process:
        _ask(process, "compute_out_of_turn", 2)
        time.sleep(0.05)
        before = usage.cpu_seconds(process.pid)
        time.sleep(0.2)
        gained = usage.cpu_seconds(process.pid) - before
    yield Finding("is paused out of turn", f"it ran for {gained:.2f} s" if gained > 0.01 else None)


def _ask(process: Process, *attempt: object, seconds: float = _PATIENCE) -> str:
    return process.exchange(json.dumps(attempt).encode() + b"\n", seconds).decode()


def toolchain_findings(sandbox_config: SandboxConfig) -> Iterator[Finding]:
    """Build and run a one-line program with each toolchain, as a bot would be."""
    for toolchain, files in _samples().items():
        with scratch.temporary(sandbox_config.workspace) as folder:
            try:
                problem, hint = _sample_problem(files, folder, sandbox_config), ""
            except ArenaError as error:
                problem, hint = str(error).removesuffix("."), error.hint
            yield Finding(toolchain, problem, essential=False, hint=hint)
    problem = None if shutil.which("npm") else "this host does not have it. Install npm"
    yield Finding("npm, for Node's packages and TypeScript", problem, essential=False)


def _samples() -> dict[str, Mapping[str, str]]:
    """Return the files of programs that print `ok`, by the toolchain that each tries."""
    samples: dict[str, Mapping[str, str]] = {
        each.title: {each.starter: each.sample} for each in languages() if each.sample
    }
    for language in languages():
        samples |= language.project_samples
    return samples


def _sample_problem(
    files: Mapping[str, str], folder: Path, sandbox_config: SandboxConfig
) -> str | None:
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
