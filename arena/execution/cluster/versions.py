"""Checks that a cluster's machines have the run's Python, Dask, Trick Arena and games."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from distributed.versions import get_versions

import arena
from arena.errors import HostError
from arena.games.registry import plug_in, source_digest
from arena.text import printable


@cache  # A process keeps running the code that it loaded, whatever is installed after that.
def release() -> str:
    """Return the version number, which several commits share, and a digest of the source."""
    package = Path(arena.__file__).parent
    # Only a wheel has the bundled bots here, and they go to a worker like any other bot.
    files = set(package.rglob("[!.]*.py")) - set(package.glob("bundled/*/**/*.py"))
    return f"{version('trick-arena')} (source {source_digest(files, package)})"


def game_release(name: str) -> str | None:
    """Return a plug-in's package, version and source digest, or None if it is no plug-in here."""
    source = plug_in(name)
    return source and f"from {source.package} {source.version} (source {source.digest})"


def require_same_game(machine: str, name: str, the_runs: str | None) -> None:
    """Raise on a worker whose copy of a game is not the run's."""
    if the_runs is not None:
        _require_same(machine, f"game {name}", the_runs, game_release(name))


def release_reader() -> Callable[[], str | None]:
    """Return a function that Dask pickles by value, so that it runs without this package."""

    def installed_release() -> str | None:
        with suppress(ImportError):
            import_module("arena")
            with suppress(ImportError):
                return str(import_module("arena.execution.cluster.versions").release())
            return "of another release"
        return None

    return installed_release


def require_same_python_and_dask(machine: str, versions: Mapping[str, Any]) -> None:
    """Raise unless the machine has our Python and Dask.

    `versions` is its answer to Dask's request of that name, which needs no pickle.
    """
    ours, theirs = _compared(get_versions()), _compared(versions)
    for name in ours:
        _require_same(machine, name, ours[name], theirs[name])


def require_same_release(machine: str, theirs: str | None) -> None:
    _require_same(machine, "Trick Arena", release(), theirs)


def _compared(versions: Mapping[str, Any]) -> dict[str, str]:
    packages = versions["packages"]
    return {
        "Python": ".".join(packages["python"].split(".")[:2]),
        "dask": packages["dask"],
        "distributed": packages["distributed"],
    }


def _require_same(machine: str, name: str, ours: str, theirs: str | None) -> None:
    if theirs != ours:
        found = f"{name} {theirs}" if theirs else f"no {name}"
        raise HostError(
            f"{printable(machine)} has {printable(found)}, and this run has {name} {ours}. "
            "Install the same on every machine, and restart Dask where you did."
        )
