"""This module has pip choose and download single wheels. It never lets pip follow a dependency."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from packaging.metadata import parse_email
from packaging.specifiers import SpecifierSet
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from arena.bots.packages.archive_store import ArchiveStore
from arena.bots.packages.client import Client, in_halves, require_count, unreachable
from arena.bots.packages.contents import files_of, metadata_in, size_of
from arena.bots.packages.rules import require_size
from arena.bots.packages.sealed import sha256_of
from arena.bots.packages.specs import PythonNeed
from arena.records.packages import Package
from arena.sandbox.program import MEGABYTE

_DOWNLOAD = (
    *(sys.executable, "-P", "-m", "pip", "download", "--no-deps", "--only-binary=:all:"),
    *("--no-input", "--disable-pip-version-check", "--progress-bar=off", "--dest=.", "--log=log"),
)
_CHOSEN = re.compile(r"(?:Saved|File was already downloaded) (?:.*/)?([\w.+!-]+\.whl)$", re.M)
_NOTHING_FITS = re.compile(
    r"No matching distribution found|ResolutionImpossible|requires a different Python"
)
_HASH_IS_GONE = re.compile(f"{_NOTHING_FITS.pattern}|DO NOT MATCH THE HASHES")
# pip passes over an index that fails, and then reports that nothing fits.
_INDEX_FAILED = re.compile(r"(Could not fetch URL \S+ (?!40[34] )|Skipping page \S+ because).*")
_INDEX_FORBADE = re.compile(r"Could not fetch URL \S+ 403 .*")
_INDEX_ANSWERED = re.compile(r"Could not fetch URL \S+ 404 |Fetched page http")


class Wheel(NamedTuple):
    package: Package
    path: Path
    requires: tuple[str, ...]


class Pip:
    def __init__(self, client: Client, archives: ArchiveStore) -> None:
        self.client = client
        self._archives = archives
        self._answers: dict[str, list[tuple[SpecifierSet, Wheel | None]]] = defaultdict(list)

    def best(self, name: str, versions: SpecifierSet) -> Wheel | None:
        """Return the wheel that pip prefers among these versions, if there is one."""
        while True:
            for asked, wheel in self._answers[name]:
                # The best of a wider choice is also the best of any part that holds it.
                if set(asked) <= set(versions) and (wheel is None or is_among(wheel, versions)):
                    return wheel
            if self._excludes_its_pin(name, versions):
                return None
            self._fetch([PythonNeed(name, versions)])

    def fetch_ahead(self, needs: Iterable[PythonNeed]) -> None:
        """Fetch together the packages that have not been looked for yet."""
        new = {need.name: need for need in needs if not self._answers[need.name]}
        require_count(len(self._answers))
        in_halves(list(new.values()), self._fetch)

    def fetch_locked(self, package: Package) -> Path | None:
        folder = self.client.new_folder()
        # With the hash, pip passes over any other wheel of that version.
        line = f"{package.name}=={package.version} --hash=sha256:{package.sha256}\n"
        (folder / "locked.txt").write_text(line)
        return next(iter(self._download(["--requirement=locked.txt"], folder, _HASH_IS_GONE)), None)

    def _excludes_its_pin(self, name: str, versions: SpecifierSet) -> bool:
        pins = {f"=={wheel.package.version}": wheel for _, wheel in self._answers[name] if wheel}
        return any(not is_among(pins[p], versions) for p in map(str, versions) if p in pins)

    def _fetch(self, needs: Sequence[PythonNeed]) -> bool:
        folder = self.client.new_folder()
        for need in needs:  # pip does not download what it finds in its folder.
            earlier = [wheel.path for _, wheel in self._answers[need.name] if wheel]
            for stored in (
                *earlier,
                *self._archives.starting_with(need.name.replace("-", "?") + "-"),
            ):
                with suppress(FileExistsError):
                    os.link(stored, folder / stored.name)
        # The brackets keep pip from taking a version such as 1+a.zip for the name of a file.
        specs = [f"{need.name} ({need.versions})" if need.versions else need.name for need in needs]
        wheels: dict[str, Wheel] = {}
        for path in self._download(specs, folder):
            with suppress(InvalidWheelFilename):  # Older releases of pip take any version.
                wheels[parse_wheel_filename(path.name)[0]] = self._read(path)
        if wheels or len(needs) == 1:
            for name, versions, _ in needs:
                wheel = wheels.get(name)
                answer = wheel if wheel and is_among(wheel, versions) else None
                self._answers[name].append((versions, answer))
        return bool(wheels)

    def _download(
        self, arguments: Sequence[str], folder: Path, absence: re.Pattern[str] = _NOTHING_FITS
    ) -> list[Path]:
        failure, output = self.client.run([*_DOWNLOAD, *arguments], folder)
        if not (folder / "log").exists():
            raise unreachable("pip", output)
        log = (folder / "log").read_text(errors="replace")
        if failure:
            _require_absence(log, output, absence)
        chosen = (folder / name for name in dict.fromkeys(_CHOSEN.findall(log)))
        return [] if failure else [path for path in chosen if path.is_file()]

    def _read(self, path: Path) -> Wheel:
        self.client.require_time()
        name, version, *_ = parse_wheel_filename(path.name)
        with files_of(path, "python", self.client.rules.max_mb * MEGABYTE) as files:
            size = size_of(path, files)
            package = Package("python", name, str(version), sha256_of(path), path.name, size)
            require_size([package], self.client.rules)
            described = (p for p in files if p[0].endswith(".dist-info") and p[1:] == ("METADATA",))
            metadata, _ = parse_email(metadata_in(files.get(next(described, ()))))
        return Wheel(package, path, tuple(metadata.get("requires_dist", ())))


def _require_absence(log: str, output: str, absence: re.Pattern[str]) -> None:
    """Raise unless pip failed because the registry said that it has nothing that fits."""
    if cause := _INDEX_FAILED.search(log):
        raise unreachable("pip", cause[0])
    # An extra index on a file server answers 403 for what it lacks. Alone, that is a refusal.
    if (cause := _INDEX_FORBADE.search(log)) and not _INDEX_ANSWERED.search(log):
        raise unreachable("pip", cause[0])
    if not absence.search(log):
        errors = re.findall(r"(?im)^\S*error\b.*", output)
        raise unreachable("pip", errors[-1] if errors else output)


def is_among(wheel: Wheel, versions: SpecifierSet) -> bool:
    return versions.contains(wheel.package.version, prereleases=True)
