"""This module keeps a bot's packages for as long as the bot may be built again.

An entered version's archives are kept for good. What is made from them can be made again.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from arena.bots.packages.archive_store import ArchiveStore
from arena.bots.packages.folders import link_packages, unpack_package
from arena.bots.packages.rules import require_fit
from arena.bots.packages.sealed import sealed_folder
from arena.locks import mark_in_use
from arena.records.packages import Package, Registry
from arena.sandbox import scratch
from arena.sandbox.program import SandboxConfig


class Installed(NamedTuple):
    python_path: Path | None
    node_modules: Path | None


class PackageStore(NamedTuple):
    archives: Path
    builds: Path
    sandbox_config: SandboxConfig

    def installed(self, packages: Sequence[Package]) -> Installed:
        """Return the folders that hold a lock's packages, and make or mend them if need be."""
        require_fit(packages)
        npm = self._linked(packages, "npm")
        return Installed(self._linked(packages, "python"), npm and npm / "node_modules")

    def archive(self, package: Package) -> Path:
        """Return a package's archive, which is fetched again if it is lost or damaged."""
        if found := self.stored.find(package):
            return found
        # It is slow to load, and most commands do without.
        from arena.bots.packages.fetching import fetch_again

        return fetch_again(self, package)

    def restore(self, package: Package, content: bytes) -> None:
        """Store an archive that another host has read from its own store."""
        if not self.stored.find(package):
            with self.temporary() as folder:
                (folder / "archive").write_bytes(content)
                self.stored.add(package, folder / "archive")

    @property
    def stored(self) -> ArchiveStore:
        return ArchiveStore(self.archives)

    def temporary(self) -> AbstractContextManager[Path]:
        return scratch.temporary(self.sandbox_config.workspace)

    def _linked(self, packages: Sequence[Package], registry: Registry) -> Path | None:
        if not (own := [package for package in packages if package.registry == registry]):
            return None

        def fill(folder: Path) -> None:
            link_packages({package: self._unpacked(package) for package in own}, folder)

        return self._sealed(_linked_folder(own), fill)

    def _unpacked(self, package: Package) -> Path:
        def fill(folder: Path) -> None:
            unpack_package(package, self.archive(package), folder, self.sandbox_config)

        return self._sealed(_unpacked_folder(package), fill)

    def _sealed(self, folder: Path, fill: Callable[[Path], None]) -> Path:
        mark_in_use(self.archives.parent, folder.name)
        return sealed_folder(self.builds / folder, fill, self.sandbox_config.workspace)


def folders_for(packages: Sequence[Package]) -> Iterator[Path]:
    """Yield the folders that hold a lock's packages, relative to the store's builds."""
    yield from map(_unpacked_folder, packages)
    for registry in {package.registry for package in packages}:
        yield _linked_folder([package for package in packages if package.registry == registry])


def _linked_folder(packages: Sequence[Package]) -> Path:
    layout = ascii([(package.sha256, package.places) for package in packages])
    return Path("linked", _named(hashlib.sha256(layout.encode()).hexdigest(), packages[0].registry))


def _unpacked_folder(package: Package) -> Path:
    return Path("unpacked", _named(package.sha256, package.registry))


def _named(digest: str, registry: Registry) -> str:
    """Return a folder's name. Each release of Python has its own bytecode and standard library."""
    return f"{digest[:32]}-{sys.implementation.cache_tag if registry == 'python' else registry}"
