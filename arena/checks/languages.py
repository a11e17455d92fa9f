"""This module builds and runs a one-line program in each language, as a bot would be."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from arena.bots.bot_store import BotStore
from arena.checks.guards import Finding
from arena.errors import ArenaError, FaultError
from arena.records.settings import Limits
from arena.sandbox import scratch
from arena.sandbox.log import CappedLog
from arena.sandbox.process import Process
from arena.sandbox.program import SandboxConfig
from arena.text import printable

_SAMPLES = {
    "Python": ("bot.py", 'print("ok")'),
    "JavaScript": ("bot.js", 'console.log("ok")'),
    "C": ("bot.c", '#include <stdio.h>\nint main(void) { puts("ok"); }'),
    "C++": ("bot.cpp", '#include <iostream>\nint main() { std::cout << "ok\\n"; }'),
    "Java": (
        "Bot.java",
        'class Bot { public static void main(String[] a) { System.out.println("ok"); } }',
    ),
    "Rust": ("bot.rs", 'fn main() { println!("ok"); }'),
}


def language_findings(sandbox_config: SandboxConfig) -> Iterator[Finding]:
    for language, (name, source) in _SAMPLES.items():
        with scratch.temporary(sandbox_config.workspace) as folder:
            (folder / name).write_text(source)
            try:
                problem, remedy = _problem(folder / name, sandbox_config), None
            except ArenaError as error:
                problem, remedy = str(error).removesuffix("."), error.advice.remedy
            yield Finding(language, problem, essential=False, remedy=remedy)


def _problem(file: Path, sandbox_config: SandboxConfig) -> str | None:
    limits, log = Limits(), CappedLog()
    bot_store = BotStore(file.with_name("bots"), file.with_name("builds"), sandbox_config)
    for folder in (bot_store.snapshots, bot_store.builds):
        folder.mkdir()
    try:
        program = bot_store.program(bot_store.take(file).version, limits.memory_mb)
        with closing(Process(program, sandbox_config, limits.memory_mb, log)) as process:
            reply = process.exchange(b"\n", limits.start_seconds)
    except FaultError as fault:
        return f"it {fault.detail}: {printable(log.text()[-300:].strip())}"
    return None if reply == b"ok" else f"it wrote {reply[:200]!r} to stdout"
