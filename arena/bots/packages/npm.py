"""This module has npm choose and download single tarballs. It never lets npm install anything."""

import platform
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.bots.packages.client import Client, in_halves, require_count, unreachable
from arena.bots.packages.contents import files_of, metadata_in, size_of
from arena.bots.packages.need_files import Table, json_object
from arena.bots.packages.rules import node_platform, require_size
from arena.bots.packages.sealed import sha256_of
from arena.bots.packages.specs import NpmNeed
from arena.errors import RegistryError
from arena.records.packages import Package
from arena.sandbox.program import MEGABYTE

_PACK = (
    *("pack", "--ignore-scripts", "--no-workspaces", "--pack-destination=.", "--loglevel=error"),
    *("--no-json", "--no-dry-run", "--no-color", "--no-update-notifier", "--logs-max=0", "--"),
)
_NOT_THERE = re.compile(r"code (E404|ETARGET|ENOVERSIONS|EINVALID\w+)\b")
_LISTED_FILE_IS_MISSING = re.compile(r"GET \S+\.tgz\b")
_SYSTEMS = "aix android darwin freebsd linux netbsd openbsd openharmony sunos win32"
_PROCESSORS = "arm arm64 ia32 loong64 mips64el ppc64 riscv64 s390x wasm32 x64"
_PLATFORM_WORDS = {*_SYSTEMS.split(), *_PROCESSORS.split()}


class Tarball(NamedTuple):
    package: Package
    path: Path
    manifest: Table
    bundled: frozenset[str]
    """It holds these packages in a node_modules of its own."""


class Npm:
    def __init__(self, client: Client) -> None:
        self.client = client
        self._answers: dict[str, Tarball | None] = {}

    def fetch(self, needs: Iterable[NpmNeed]) -> None:
        # Only its tarball says which hosts a package fits, and some have twenty such variants.
        new = {
            str(need): need
            for need in needs
            if str(need) not in self._answers and not is_for_another_host(need)
        }
        self._answers |= dict.fromkeys(new)
        require_count(len({spec.rpartition("@")[0] for spec in self._answers}))
        in_halves(list(new.values()), self._fetch)

    def answer(self, need: NpmNeed) -> Tarball | None:
        """Return what was fetched for the need, if there was anything that fits this host."""
        return self._answers.get(str(need))

    def fetch_locked(self, package: Package) -> Path | None:
        return next(iter(self._pack([NpmNeed(package.name, package.version)])), None)

    def _fetch(self, needs: Sequence[NpmNeed]) -> bool:
        paths = self._pack(needs)
        names = {(path, need.name) for path, need in zip(paths, needs, strict=False)}
        # @a/b-c and @a-b/c are saved under one name, so they must be fetched apart.
        if len(paths) != len(needs) or len(names) != len(set(paths)):
            return False
        for need, path in zip(needs, paths, strict=True):
            tarball = self._read(need.name, path)
            self._answers[str(need)] = tarball if _fits(tarball.manifest) else None
        return True

    def _pack(self, needs: Sequence[NpmNeed]) -> list[Path]:
        if not (npm := shutil.which("npm")):
            raise RegistryError("it needs npm packages, and this host has no npm. Install npm.")
        folder = self.client.new_folder()
        # With this and --no-workspaces, npm reads no .npmrc in a folder above.
        (folder / "package.json").write_text("{}")
        failure, output = self.client.run([npm, *_PACK, *map(str, needs)], folder)
        if failure and (not _NOT_THERE.search(output) or _LISTED_FILE_IS_MISSING.search(output)):
            raise unreachable("npm", output)
        names = [] if failure else re.findall(r"^[\w.+-]+\.tgz$", output, re.MULTILINE)
        return [folder / name for name in names]

    def _read(self, name: str, path: Path) -> Tarball:
        self.client.require_time()
        version = path.stem[len(name.removeprefix("@")) + 1 :]
        with files_of(path, "npm", self.client.rules.max_mb * MEGABYTE) as files:
            manifest = json_object(metadata_in(files.get(("package.json",))))
            size = size_of(path, files)
            inner = (parts[1:] for parts in files if parts[0] == "node_modules" and parts[1:])
            bundled = frozenset("/".join(p[: 1 + p[0].startswith("@")]) for p in inner)
            host = node_platform() if manifest.keys() & {"os", "cpu"} else ""
            package = Package("npm", name, version, sha256_of(path), path.name, size, platform=host)
            require_size([package], self.client.rules)
        return Tarball(package, path, manifest, bundled)


def is_for_another_host(need: NpmNeed) -> bool:
    """Return whether an optional package is named for another platform, as in `x-win32-arm64`."""
    words = set(re.split(r"[-_/]", need.name)) & _PLATFORM_WORDS
    return need.is_optional and len(words) > 1 and words != set(node_platform().split("-"))


def _fits(manifest: Table) -> bool:
    system, processor = node_platform().split("-")
    ours = {"os": system, "cpu": processor, "libc": platform.libc_ver()[0] or "musl"}
    for key, word in ours.items():
        given = manifest.get(key) or []
        listed = [each for each in (given if isinstance(given, list) else [given]) if each != "any"]
        wanted = [each for each in listed if isinstance(each, str) and not each.startswith("!")]
        if f"!{word}" in listed or (wanted and word not in wanted):
            return False
    return True
