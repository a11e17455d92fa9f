"""Python packages. pip chooses and downloads single wheels, and never follows a dependency."""

import os
import platform
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from packaging.metadata import parse_email
from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename
from resolvelib import AbstractProvider, BaseReporter, Resolver
from resolvelib.resolvers import ResolutionImpossible, ResolutionTooDeep

from arena.bots.packages.archive_store import ArchiveStore, sha256_of
from arena.bots.packages.client import Client, in_halves, require_count, unreachable
from arena.bots.packages.need_files import Notes
from arena.bots.packages.rules import require_size
from arena.bots.packages.specs import PythonNeed, python_need
from arena.bots.packages.unpacking import files_of, metadata_in, size_of
from arena.errors import CheckError
from arena.records.packages import Package
from arena.sandbox.program import MEGABYTE
from arena.text import printable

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

MAX_VERSIONS_TRIED = 20

_MAX_ROUNDS = 10_000
_CAUSES_SHOWN = 4

Key = tuple[str, frozenset[str]]
"""A name and extras. With extras it is resolved apart, and depends on the same version without."""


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
                if set(asked) <= set(versions) and (wheel is None or _is_among(wheel, versions)):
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
        return any(not _is_among(pins[p], versions) for p in map(str, versions) if p in pins)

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
        wheels = {
            wheel.package.name: wheel for wheel in map(self._read, self._download(specs, folder))
        }
        if wheels or len(needs) == 1:
            for name, versions, *_ in needs:
                wheel = wheels.get(name)
                answer = wheel if wheel and _is_among(wheel, versions) else None
                self._answers[name].append((versions, answer))
        return bool(wheels)

    def _download(
        self, arguments: Sequence[str], folder: Path, absence: re.Pattern[str] = _NOTHING_FITS
    ) -> list[Path]:
        failure, output, _ = self.client.run([*_DOWNLOAD, *arguments], folder)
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


def _is_among(wheel: Wheel, versions: SpecifierSet) -> bool:
    return versions.contains(wheel.package.version, prereleases=True)


class _Choice(NamedTuple):
    name: str
    wheel: Wheel
    extras: frozenset[str]


class _NoSolutionError(Exception):
    """A failure whose message lists the requirements that could not all be met."""


def lock_python(
    needs: Sequence[PythonNeed], limits: Sequence[PythonNeed], pip: Pip, notes: Notes
) -> dict[Package, Path]:
    """Choose one version of each package so that all requirements hold, and return the downloads.

    A need that cannot be met alone is left out. Conda's versions give way if they cannot be met.
    """
    require_count(len(needs))
    firm = [limit for limit in limits if not limit.is_from_conda]
    provider = _Provider(pip, firm)
    pip.fetch_ahead(map(_Provider(pip, limits).limited, needs))
    usable = [found for need in needs if (found := _available(need, provider, pip, notes))]
    if firm != [*limits]:
        with suppress(_NoSolutionError):
            return _resolve(usable, _Provider(pip, limits), notes)
    with suppress(_NoSolutionError):
        return _resolve(usable, provider, notes)
    if any(need.is_from_conda and need.versions for need in usable):
        notes.add(f"the versions in its conda list are not used: no wheels for {_this_host()} fit.")
        usable = [n._replace(versions=SpecifierSet()) if n.is_from_conda else n for n in usable]
    usable = [need for need in usable if _resolves_alone(need, usable, pip, notes)]
    try:
        return _resolve(usable, provider, notes)
    except _NoSolutionError as error:
        raise CheckError(
            f"its packages conflict: no wheels for {_this_host()} meet {error}. Loosen a version, "
            "or leave a package out."
        ) from None


def _available(
    need: PythonNeed, provider: "_Provider", pip: Pip, notes: Notes
) -> PythonNeed | None:
    """Return the need, or the nearest to it that the registry has a wheel for."""
    # A label such as +cu121 names a build that only its maker's own index has.
    public = SpecifierSet(re.sub(r"\+[\w.-]+", "", str(need.versions)))
    for versions in (need.versions, public, *[SpecifierSet()] * need.is_from_conda):
        nearest = need._replace(versions=versions)
        if wheel := pip.best(need.name, provider.limited(nearest).versions):
            if nearest != need:
                lacking = f"the registry has no wheel of {printable(str(need))} for {_this_host()}"
                notes.add(f"{lacking}, so {wheel.package.label} is tried in its place.")
            return nearest
    reason = f"the registry has no wheel of it for {_this_host()}. Check its name and version."
    notes.leave_out(str(provider.limited(need)), "", reason)
    return None


def _this_host() -> str:
    return f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"


def _resolves_alone(need: PythonNeed, all_: Sequence[PythonNeed], pip: Pip, notes: Notes) -> bool:
    # The first try keeps to the other needs' versions, which have been downloaded already.
    for limits in (all_, ()):
        try:
            _resolve([need], _Provider(pip, limits), Notes())
            return True
        except _NoSolutionError as error:
            causes = error
    notes.leave_out(str(need), "", f"no wheels for {_this_host()} meet {causes}.")
    return False


def _resolve(
    needs: Sequence[PythonNeed], provider: "_Provider", notes: Notes
) -> dict[Package, Path]:
    resolver = Resolver(provider, BaseReporter[PythonNeed, _Choice, Key]())
    try:
        choices = resolver.resolve(_with_bases(needs), _MAX_ROUNDS).mapping.values()
    except ResolutionTooDeep:
        raise _NoSolutionError(f"all requirements within {_MAX_ROUNDS:,} steps") from None
    except ResolutionImpossible as error:
        causes = dict.fromkeys(
            f"{provider.limited(need)} (for {parent.wheel.package.label if parent else 'the bot'})"
            for need, parent in error.causes
        )
        raise _NoSolutionError(printable(" and ".join([*causes][:_CAUSES_SHOWN]))) from None
    depends_on: dict[str, set[str]] = defaultdict(set)
    for choice in choices:
        depends_on[choice.name].update(need.name for need in _dependencies(choice, notes))
    asked_for = {need.name for need in needs}
    return {
        replace(
            wheel.package,
            is_asked_for=name in asked_for,
            depends_on=tuple(sorted(depends_on[name] - {name})),
        ): wheel.path
        for name, wheel, extras in choices
        if not extras
    }


def _with_bases(needs: Iterable[PythonNeed]) -> Iterator[PythonNeed]:
    for need in needs:
        yield PythonNeed(need.name, need.versions)
        yield from (need._replace(extras=frozenset([extra])) for extra in sorted(need.extras))


def _dependencies(choice: _Choice, notes: Notes) -> Iterator[PythonNeed]:
    package = choice.wheel.package
    if choice.extras:
        yield PythonNeed(choice.name, SpecifierSet(f"=={package.version}"))
    for text in choice.wheel.requires:
        with notes.leaving_out(text, f"the package {package.label}"):
            if need := python_need(text, min(choice.extras, default="")):
                yield need


class _Provider(AbstractProvider[PythonNeed, _Choice, Key]):
    def __init__(self, pip: Pip, limits: Iterable[PythonNeed]) -> None:
        self._pip = pip
        self._limits: dict[str, SpecifierSet] = defaultdict(SpecifierSet)
        for limit in limits:
            self._limits[limit.name] &= limit.versions

    def limited(self, need: PythonNeed) -> PythonNeed:
        return need._replace(versions=need.versions & self._limits[need.name])

    def identify(self, requirement_or_candidate: PythonNeed | _Choice) -> Key:
        return requirement_or_candidate.name, requirement_or_candidate.extras

    def get_preference(self, identifier: Key, *_: object, **__: object) -> tuple[bool, str]:
        return not identifier[1], identifier[0]

    def find_matches(
        self,
        identifier: Key,
        requirements: Mapping[Key, Iterator[PythonNeed]],
        incompatibilities: Mapping[Key, Iterator[_Choice]],
    ) -> Callable[[], Iterator[_Choice]]:
        name, extras = identifier
        wanted = self._limits[name]
        for key in {identifier, (name, frozenset[str]())}:
            for need in requirements.get(key, ()):
                wanted &= need.versions
        refused = {choice.wheel.package.version for choice in incompatibilities[identifier]}

        def newest_first() -> Iterator[_Choice]:
            versions = wanted
            for _ in range(MAX_VERSIONS_TRIED):
                if not (wheel := self._pip.best(name, versions)):
                    return
                if wheel.package.version not in refused:
                    yield _Choice(name, wheel, extras)
                versions &= f"!={wheel.package.version}"

        return newest_first

    def is_satisfied_by(self, requirement: PythonNeed, candidate: _Choice) -> bool:
        return _is_among(candidate.wheel, requirement.versions)

    def get_dependencies(self, candidate: _Choice) -> list[PythonNeed]:
        self._pip.client.require_time()
        needs = list(_dependencies(candidate, Notes()))
        self._pip.fetch_ahead(map(self.limited, needs))
        return list(_with_bases(needs))
