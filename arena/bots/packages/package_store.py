"""A bot's packages, kept for as long as the bot may be built again.

An entered version's archives are kept for good. The folders that are made from them can be made
again. Bots share those, so each is whole, read-only, checked for changes and made only once.
"""

import hashlib
import logging
import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arena.bots.packages.archive_store import ArchiveStore, sha256_of
from arena.bots.packages.rules import require_fit
from arena.bots.packages.unpacking import link_packages, unpack_package
from arena.locks import alone_with, mark_in_use
from arena.records.packages import Package, PackageRules, Registry
from arena.sandbox import scratch
from arena.sandbox.program import SandboxConfig

if TYPE_CHECKING:
    from arena.bots.packages.needs import Needs

# A read updates an access time only if it is in the past, and a bot could read it back later.
FAR_FUTURE_NS = 4_102_444_800 * 10**9


logger = logging.getLogger(__name__)


class Locked(NamedTuple):
    packages: tuple[Package, ...]
    warnings: tuple[str, ...]
    """Warnings on top of those of the needs."""


class Installed(NamedTuple):
    python_path: Path | None
    node_modules: Path | None


class PackageStore(NamedTuple):
    archives: Path
    builds: Path
    sandbox_config: SandboxConfig

    def lock(self, needs: "Needs", rules: PackageRules) -> Locked:
        """Choose, fetch and unpack the packages.

        Raise a `CheckError` if the registry has none that fits, and a `RegistryError` if it fails.
        """
        locked = _fetched(self._stored, needs, rules)
        self.installed(locked.packages)
        return locked

    def installed(self, packages: Sequence[Package]) -> Installed:
        """Return the folders that hold a lock's packages, and make or repair them if need be."""
        require_fit(packages)
        npm = self._linked(packages, "npm")
        return Installed(self._linked(packages, "python"), npm and npm / "node_modules")

    def archive(self, package: Package) -> Path:
        """Return a package's archive, which is fetched again if it is lost or damaged."""
        if found := self._stored.find(package):
            return found
        from arena.bots.packages import fetching

        return fetching.fetch_again(self._stored, package)

    def restore(self, package: Package, content: bytes) -> None:
        """Store an archive that another host has read from its own store."""
        if not self._stored.find(package):
            with self._stored.temporary() as folder:
                (folder / "archive").write_bytes(content)
                self._stored.add(package, folder / "archive")

    @property
    def _stored(self) -> ArchiveStore:
        return ArchiveStore(self.archives, self.builds / "fetching", self.sandbox_config.workspace)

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


def sealed_folder(folder: Path, fill: Callable[[Path], None], workspace: str) -> Path:
    """Return the folder, which `fill` first makes elsewhere if it is missing or has changed."""
    seal = folder.with_name(f"{folder.name}.sha256")
    with alone_with(folder):
        if folder.is_dir() and seal.is_file():
            if seal.read_bytes() == _seal(folder):
                return folder
            logger.warning("a file in %s is missing or has changed. Unpacking it again.", folder)
        with scratch.temporary(workspace) as staged, scratch.temporary(workspace) as discarded:
            fill(staged)
            seal.write_bytes(_seal(staged))
            if folder.exists():
                folder.rename(discarded / folder.name)
            staged.rename(folder)
    return folder


def _seal(folder: Path) -> bytes:
    """Set the modes and access times, which a copy of a home loses, and hash all that is there."""
    whole = hashlib.sha256()
    unvisited = [str(folder)]
    while unvisited:
        path = unvisited.pop()
        status = os.lstat(path)
        is_folder, is_file = stat.S_ISDIR(status.st_mode), stat.S_ISREG(status.st_mode)
        mode = 0o700 if is_folder else 0o500
        if (is_folder or is_file) and stat.S_IMODE(status.st_mode) != mode:
            os.chmod(path, mode)
        if status.st_atime_ns != FAR_FUTURE_NS:
            os.utime(path, ns=(FAR_FUTURE_NS, status.st_mtime_ns), follow_symlinks=False)
        if is_folder:
            unvisited += (f"{path}/{name}" for name in sorted(os.listdir(path)))
        target = os.readlink(path) if stat.S_ISLNK(status.st_mode) else ""
        content = sha256_of(path) if is_file else target
        whole.update(ascii((path.removeprefix(str(folder)), content)).encode())
    return whole.hexdigest().encode()


# A class's bots ask for the same packages. A store names its command's workspace, so the answer
# holds only for that command.
@lru_cache(maxsize=64)
def _fetched(stored: ArchiveStore, needs: "Needs", rules: PackageRules) -> Locked:
    from arena.bots.packages import fetching  # It is slow to load, and seldom needed.

    return Locked(*fetching.fetch_needs(stored, needs, rules))
