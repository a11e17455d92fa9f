"""Fetching from the registries into the store of archives, for a new lock or a lost file."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from arena.bots.packages.archive_store import ArchiveStore, sha256_of
from arena.bots.packages.client import Client
from arena.bots.packages.need_files import Notes
from arena.bots.packages.needs import Needs
from arena.bots.packages.npm import Npm, lock_npm
from arena.bots.packages.pip import Pip, lock_python
from arena.bots.packages.rules import allows, require_size, what_is_allowed
from arena.errors import CheckError, InputError, RegistryError
from arena.locks import alone_with
from arena.records.packages import Package, PackageRules
from arena.sandbox.program import MEGABYTE

MAX_WAIT_SECONDS = 20


def fetch_needs(
    store: ArchiveStore, needs: Needs, rules: PackageRules
) -> tuple[tuple[Package, ...], tuple[str, ...]]:
    """Choose and store the packages, and return them with warnings on what is left out."""
    notes = Notes()
    python = [need for need in needs.python if allows(rules, "python", need.name)]
    npm = [need for need in needs.npm if allows(rules, "npm", need.name)]
    limits = [*needs.python_limits, *set(needs.python).difference(python)]
    downloads: dict[Package, Path] = {}
    if python or npm:
        with _turn_to_fetch(store), store.temporary() as folder:
            client = Client(folder, rules)
            downloads |= lock_python(python, limits, Pip(client, store), notes)
            downloads |= lock_npm(npm, Npm(client), notes)
            if not downloads and notes.warnings:
                raise CheckError(" ".join(notes.warnings))
            try:
                require_size(downloads, rules)
            except InputError as error:
                raise CheckError(str(error)) from None
            for package, download in downloads.items():
                store.add(package, download)
    packages = tuple(sorted(downloads, key=lambda p: (p.registry, p.name, p.version)))
    _note_forbidden(needs, rules, packages, notes)
    return packages, notes.warnings


def fetch_again(store: ArchiveStore, package: Package) -> Path:
    """Fetch a locked package by its version, and refuse any file that has another hash."""
    with _turn_to_fetch(store), store.temporary() as folder:
        if found := store.find(package):
            return found
        client = Client(folder, PackageRules(max_mb=package.size // MEGABYTE + 1))
        tool = Pip(client, store) if package.registry == "python" else Npm(client)
        try:
            download = tool.fetch_locked(package)
            if download and sha256_of(download) == package.sha256:
                return store.add(package, download)
        except (CheckError, RegistryError):
            cause = "it cannot be fetched from the registry now"
            raise RegistryError(_lost(store, package, cause)) from None
    raise InputError(_lost(store, package, "the registry no longer has a file with its hash"))


def _lost(store: ArchiveStore, package: Package, cause: str) -> str:
    return (
        f"the archive of its package {package.label} is lost or damaged, and {cause}. Restore "
        f"{store.folder.name}/{package.sha256} in the home from a copy."
    )


def _turn_to_fetch(store: ArchiveStore) -> AbstractContextManager[None]:
    """Wait for another bot's fetch, whose downloads may serve this one, unless that one is slow."""
    return alone_with(store.fetch_lock, MAX_WAIT_SECONDS)


def _note_forbidden(
    needs: Needs, rules: PackageRules, packages: Sequence[Package], notes: Notes
) -> None:
    given = {(package.registry, package.name) for package in packages}
    for registry, name in needs.names():
        if (registry, name) not in given and not allows(rules, registry, name):
            notes.leave_out(name, "", what_is_allowed(rules))
