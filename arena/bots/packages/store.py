"""This module locks a bot's packages, and keeps them for as long as the bot may be built again.

The archives are kept for good. All that is made from them may be deleted at any time.
"""

import hashlib
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from arena.bots.packages.archive_store import ArchiveStore
from arena.bots.packages.client import Client
from arena.bots.packages.folders import link_packages, unpack_package
from arena.bots.packages.needs import Needs
from arena.bots.packages.notes import Notes
from arena.bots.packages.npm import Npm
from arena.bots.packages.npm_lock import lock_npm
from arena.bots.packages.pip import Pip
from arena.bots.packages.python_lock import lock_python
from arena.bots.packages.rules import (
    allows,
    require_fit,
    require_size,
    what_is_allowed,
)
from arena.bots.packages.sealed import alone_with, sealed_folder, sha256_of
from arena.errors import CheckError, InputError
from arena.records.packages import Package, PackageRules, Registry
from arena.sandbox import scratch
from arena.sandbox.program import MEGABYTE, SandboxConfig


class Locked(NamedTuple):
    packages: tuple[Package, ...]
    warnings: tuple[str, ...]
    """These come on top of the warnings of the needs."""


class Installed(NamedTuple):
    python_path: Path | None
    node_modules: Path | None


class PackageStore(NamedTuple):
    archives: Path
    builds: Path
    sandbox_config: SandboxConfig

    def lock(self, needs: Needs, rules: PackageRules) -> Locked:
        """Choose, fetch and unpack the packages. Raise a `CheckError` if none can be had."""
        notes = Notes()
        python = [need for need in needs.python if allows(rules, "python", need.name)]
        npm = [need for need in needs.npm if allows(rules, "npm", need.name)]
        limits = [*needs.python_limits, *set(needs.python).difference(python)]
        downloads: dict[Package, Path] = {}
        if python or npm:
            # One at a time, so that each finds what the last one downloaded.
            with alone_with(self.builds / "fetching"), self._temporary() as folder:
                client = Client(folder, rules)
                downloads |= lock_python(python, limits, Pip(client, self._stored), notes)
                downloads |= lock_npm(npm, Npm(client), notes)
                if not downloads and notes.warnings:
                    raise CheckError(" ".join(notes.warnings))
                try:
                    require_size(downloads, rules)
                except InputError as error:
                    raise CheckError(str(error)) from None
                for package, download in downloads.items():
                    self._stored.add(package, download)
        packages = tuple(sorted(downloads, key=lambda p: (p.registry, p.name, p.version)))
        _note_forbidden(needs, rules, packages, notes)
        self.installed(packages)
        return Locked(packages, notes.warnings)

    def installed(self, packages: Sequence[Package]) -> Installed:
        """Return the folders that hold a lock's packages, and make or mend them if need be."""
        require_fit(packages)
        npm = self._linked(packages, "npm")
        return Installed(self._linked(packages, "python"), npm and npm / "node_modules")

    def archive(self, package: Package) -> Path:
        """Return a package's archive, which is fetched again if it is lost or damaged."""
        if found := self._stored.find(package):
            return found
        with alone_with(self.builds / "fetching"), self._temporary() as folder:
            if found := self._stored.find(package):
                return found
            client = Client(folder, PackageRules(max_mb=package.size // MEGABYTE + 1))
            tool = Pip(client, self._stored) if package.registry == "python" else Npm(client)
            try:
                download = tool.fetch_locked(package)
                if download and sha256_of(download) == package.sha256:
                    return self._stored.add(package, download)
                cause = "the registry no longer has a file with its hash"
            except CheckError:
                cause = "it cannot be fetched from the registry now"
        raise InputError(
            f"the archive of its package {package.label} is lost or damaged, and {cause}. Restore "
            f"{self.archives.name}/{package.sha256} in the home from a copy."
        )

    def restore(self, package: Package, content: bytes) -> None:
        """Store an archive that another host has read from its own store."""
        if not self._stored.find(package):
            with self._temporary() as folder:
                (folder / "archive").write_bytes(content)
                self._stored.add(package, folder / "archive")

    @property
    def _stored(self) -> ArchiveStore:
        return ArchiveStore(self.archives)

    def _temporary(self) -> AbstractContextManager[Path]:
        return scratch.temporary(self.sandbox_config.workspace)

    def _linked(self, packages: Sequence[Package], registry: Registry) -> Path | None:
        if not (own := [package for package in packages if package.registry == registry]):
            return None

        def fill(folder: Path) -> None:
            link_packages({package: self._unpacked(package) for package in own}, folder)

        layout = ascii([(package.sha256, package.places) for package in own])
        name = _named(hashlib.sha256(layout.encode()).hexdigest(), registry)
        return sealed_folder(self.builds / "linked" / name, fill, self.sandbox_config.workspace)

    def _unpacked(self, package: Package) -> Path:
        def fill(folder: Path) -> None:
            unpack_package(package, self.archive(package), folder, self.sandbox_config)

        name = _named(package.sha256, package.registry)
        return sealed_folder(self.builds / "unpacked" / name, fill, self.sandbox_config.workspace)


def _named(digest: str, registry: Registry) -> str:
    """Return a folder's name. Each release of Python has its own bytecode and standard library."""
    return f"{digest[:32]}-{sys.implementation.cache_tag if registry == 'python' else registry}"


def _note_forbidden(
    needs: Needs, rules: PackageRules, packages: Sequence[Package], notes: Notes
) -> None:
    asked: list[tuple[Registry, str]] = [("python", need.name) for need in needs.python]
    asked += (("npm", need.name) for need in needs.npm)
    given = {(package.registry, package.name) for package in packages}
    for registry, name in asked:
        if (registry, name) not in given and not allows(rules, registry, name):
            notes.leave_out(name, "", what_is_allowed(rules))
