"""A home that is ready to run bots, on a host where they may run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.bot_store import BotStore
from arena.checks.preflight import python_failure, require_readable_files, require_runtime
from arena.errors import HostError, InputError
from arena.games.registry import installed
from arena.languages import installed_tools
from arena.records.settings import Limits, Recipe
from arena.sandbox import host
from arena.sandbox.files import holder_of, system_paths
from arena.sandbox.program import Program, Sandbox, SandboxConfig
from arena.store.database import Database, open_database
from arena.store.home import Home


class Runtime(NamedTuple):
    home: Home
    database: Database
    bot_store: BotStore

    @property
    def sandbox_config(self) -> SandboxConfig:
        return self.bot_store.sandbox_config

    def program(self, version: str, limits: Limits, recipe: Recipe | None = None) -> Program:
        return ready_program(self.bot_store, version, limits, recipe)


def ready_program(
    bot_store: BotStore, version: str, limits: Limits, recipe: Recipe | None
) -> Program:
    """Return a bot's program, built if need be, once its runtime is known to start here."""
    program = bot_store.program(version, limits.memory_mb, recipe)
    require_runtime(program, bot_store.sandbox_config)
    return program


@contextmanager
def open_runtime(
    home: Home, sandbox: Sandbox = Sandbox.ON, *, alone: bool = False
) -> Iterator[Runtime]:
    """Ready the home for running bots. With `alone`, no other command starts one meanwhile."""
    host.require_room_for_workers(1)
    if sandbox is Sandbox.ON:
        require_hidden(home)
    with (
        open_database(home, create=True) as database,
        home.running_bots(alone=alone),
        home.workspace() as workspace,
    ):
        yield Runtime(home, database, bot_store_in(home, workspace, sandbox))


def bot_store_in(home: Home, workspace: Path, sandbox: Sandbox) -> BotStore:
    """Return the home's bot store, once a probe has shown how bots can start on this host."""
    config = SandboxConfig(str(workspace), sandbox)
    if sandbox is Sandbox.ON:
        if not (obstacle := host.obstacle()):
            require_readable_files(config)
        config = replace(config, obstacle=obstacle or python_failure(config))
    if not config.confined and (failure := python_failure(config)):
        raise HostError(f"no bot can run: {failure}. Try a fresh virtual environment.")
    return BotStore(home.snapshots, home.builds, config)


def require_hidden(home: Home) -> None:
    readable = [*system_paths(), *(path for tool in installed_tools() for path in tool.readable)]
    readable += (str(each.code) for each in installed().games.values())
    if holder := holder_of(home.path, readable):
        raise InputError(
            f"the home {home.path} lies inside {holder}, which bots can read.",
            hint="Name another home with --home.",
        )
