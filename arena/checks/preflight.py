"""Checks that bots can start on this host, so that none is charged with the host's failure."""

from contextlib import closing, suppress
from functools import cache

from msgspec.structs import replace

from arena.bots.programs import bot_program
from arena.errors import FaultError, HostError, KilledError, UnfitHostError
from arena.games import DEFAULT_GAMES, GAMES
from arena.games.registry import plug_in
from arena.languages import find_tool, known_tools
from arena.languages.toolchains import Command
from arena.protocol.requests import RequestBuilder
from arena.protocol.wire import line_of
from arena.records.games import with_access_to
from arena.records.settings import Limits
from arena.sandbox import scratch
from arena.sandbox.log import CappedLog
from arena.sandbox.process import Process
from arena.sandbox.program import Program, SandboxConfig
from arena.text import printable

_SMALLEST_BOT = ("python", "-c", "from arena.sdk import run; run(repr)")
_READS_ITS_FILE = ("/bin/sh", "-c", "read request; read word < probe; echo ${word:-unreadable}")


def require_readable_files(sandbox_config: SandboxConfig) -> None:
    """Raise `UnfitHostError` if a confined bot could not read a file in its own folder.

    Snapshots and builds are made in the workspace and then renamed, so they share its file system.
    """
    limits, reply = Limits(), None
    with scratch.temporary(sandbox_config.workspace) as folder:
        (folder / "probe").write_text("readable\n")
        program = Program(_READS_ITS_FILE, str(folder), {})
        with (
            suppress(FaultError, HostError),  # `python_failure` names any other failure.
            closing(Process(program, sandbox_config, limits.memory_mb, CappedLog())) as process,
        ):
            reply = process.exchange(b"\n", limits.start_seconds)
    if reply == b"unreadable":
        raise UnfitHostError(
            "bots could not read their own files in this home, because its file system loses "
            "the sandbox's rules, as /mnt/c does under WSL2. Keep the home, and Trick Arena "
            "itself, on a Linux file system, such as below ~.",
            hint="Name another home with --home.",
        )


def python_failure(sandbox_config: SandboxConfig) -> str | None:
    """Return why a Python bot that uses the SDK cannot start in this sandbox, or None if it can."""
    return _failure(_SMALLEST_BOT, sandbox_config)


def require_runtime(program: Program, sandbox_config: SandboxConfig) -> None:
    """Raise `UnfitHostError` if the program's runtime cannot start here even with no bot in it."""
    for name, tool in known_tools().items():
        found = find_tool(name) if tool.probe else None
        is_its_runtime = found and found.executable == program.argv[0]
        if is_its_runtime and (failure := _failure((name, *tool.probe), sandbox_config)):
            raise UnfitHostError(
                f"no bot that needs {name} can run on this host: {failure}. Check its "
                "installation and the limits in `ulimit -a`."
            )


def require_loadable(game: str, sandbox_config: SandboxConfig) -> None:
    """Raise `UnfitHostError` if a Python bot's SDK could not load a plug-in's game."""
    if plug_in(game) and (failure := _failure(_SMALLEST_BOT, sandbox_config, game)):
        raise UnfitHostError(
            f"a bot cannot load the game {game}: {failure}. Bots can read only its own package, "
            "and what is installed in this Python."
        )


@cache
def _failure(
    command: Command, sandbox_config: SandboxConfig, game: str = DEFAULT_GAMES[0]
) -> str | None:
    limits, log = Limits(), CappedLog()
    hello = RequestBuilder(0).hello(GAMES[game], limits.move_seconds, limits.memory_mb)
    with scratch.temporary(sandbox_config.workspace) as folder:
        program = bot_program(command, folder, limits.memory_mb, sandbox_config.confined)
        program = replace(with_access_to(GAMES[game], program), is_trusted=True)
        try:
            with closing(Process(program, sandbox_config, limits.memory_mb, log)) as process:
                process.exchange(line_of(hello), limits.start_seconds)
        except FaultError as fault:
            last_line = printable(log.text().strip().rpartition("\n")[2])
            return f"{command[0].title()} {fault.detail} in place of starting: {last_line}"
        except (KilledError, UnfitHostError):
            raise
        except HostError as error:
            scratch.require_room(sandbox_config.workspace)
            return str(error).removesuffix(".")
    return None
