"""npm packages. npm chooses and downloads single tarballs, and never installs anything."""

import platform
import re
import shutil
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.packages.archive_store import sha256_of
from arena.bots.packages.client import Client, in_halves, require_count, unreachable
from arena.bots.packages.need_files import Notes, Table, json_object
from arena.bots.packages.rules import node_platform, require_size
from arena.bots.packages.specs import NpmNeed, npm_need
from arena.bots.packages.unpacking import files_of, metadata_in, size_of
from arena.errors import CheckError, RegistryError
from arena.records.packages import Package
from arena.sandbox.program import MEGABYTE
from arena.text import quoted
from arena.toml_file import table_at

_PACK = (
    *("pack", "--ignore-scripts", "--no-workspaces", "--pack-destination=.", "--loglevel=error"),
    *("--no-json", "--no-dry-run", "--no-color", "--no-update-notifier", "--logs-max=0", "--"),
)
_NOT_THERE = re.compile(r"code (E404|ETARGET|ENOVERSIONS|EINVALID\w+)\b")
_LISTED_FILE_IS_MISSING = re.compile(r"GET \S+\.tgz\b")
_SYSTEMS = "aix android darwin freebsd linux netbsd openbsd openharmony sunos win32"
_PROCESSORS = "arm arm64 ia32 loong64 mips64el ppc64 riscv64 s390x wasm32 x64"
_PLATFORM_WORDS = {*_SYSTEMS.split(), *_PROCESSORS.split()}

MAX_PLACES = 2000
MAX_NESTING = 8

_NESTED = "/node_modules/"


class Tarball(NamedTuple):
    package: Package
    path: Path
    manifest: Table
    bundled: frozenset[str]
    """The packages that it holds in a node_modules of its own."""


class Npm:
    def __init__(self, client: Client) -> None:
        self.client = client
        self._answers: dict[str, Tarball | None] = {}

    def fetch(self, needs: Iterable[NpmNeed]) -> None:
        # Only its tarball says which hosts a package fits, and some have twenty such variants.
        new = {
            str(need): need
            for need in needs
            if str(need) not in self._answers and not _is_for_another_host(need)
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
        failure, output, _ = self.client.run([npm, *_PACK, *map(str, needs)], folder)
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


def _is_for_another_host(need: NpmNeed) -> bool:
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


def lock_npm(needs: Sequence[NpmNeed], npm: Npm, notes: Notes) -> dict[Package, Path]:
    """Follow dependencies, lay the packages out as Node looks for them, and return the downloads.

    A need that cannot be met is left out.
    """
    graph = _Graph(needs, npm)
    usable = []
    for need in needs:
        if not (missing := graph.missing_for(need)):
            usable.append(need)
        elif not _is_for_another_host(need):
            what = "it" if missing == need else f"{quoted(str(missing))}, which it needs,"
            notes.leave_out(str(need), "", f"the registry does not have {what} for this host.")
    places: dict[Package, list[str]] = defaultdict(list)
    layout = _layout(usable, graph)
    for place, tarball in sorted(layout.items()):
        places[tarball.package].append(place)
    locked = {}
    for package, its_places in places.items():
        tarball = layout[its_places[0]]
        _note_what_is_unused(tarball, notes)
        complete = replace(
            package,
            is_asked_for=any(need.name in its_places for need in usable),
            depends_on=tuple(sorted(need.name for need in graph.usable_dependencies(tarball))),
            places=tuple(its_places),
        )
        locked[complete] = tarball.path
    return locked


class _Graph:
    """All that the needs lead to, fetched one level at a time."""

    def __init__(self, needs: Sequence[NpmNeed], npm: Npm) -> None:
        self.npm = npm
        self._dependencies: dict[Package, list[NpmNeed]] = {}
        first_ranges: dict[str, str] = {}
        while needs:
            npm.fetch(needs)
            first_ranges = {need.name: need.versions for need in needs} | first_ranges
            deeper: list[NpmNeed] = []
            for tarball in filter(None, map(npm.answer, needs)):
                if tarball.package not in self._dependencies:
                    listed = list(_dependencies(tarball, first_ranges, Notes()))
                    self._dependencies[tarball.package] = listed
                    deeper += listed
            needs = deeper

    def missing_for(self, need: NpmNeed) -> NpmNeed | None:
        """Return a package that this one cannot do without, and that could not be had."""
        self.npm.client.require_time()
        unvisited, seen = [need], {need}
        while unvisited:
            if not (tarball := self.npm.answer(each := unvisited.pop())):
                return each
            listed = self._dependencies[tarball.package]
            new = [other for other in listed if not other.is_optional and other not in seen]
            unvisited += new
            seen.update(new)
        return None

    def usable_dependencies(self, tarball: Tarball) -> list[NpmNeed]:
        listed = self._dependencies[tarball.package]
        return [need for need in listed if not need.is_optional or not self.missing_for(need)]


def _dependencies(
    tarball: Tarball, first_ranges: dict[str, str], notes: Notes
) -> Iterator[NpmNeed]:
    manifest = tarball.manifest
    # A peer is shared with whichever package asked for it first.
    peers = {
        name: first_ranges.get(name, versions)
        for name, versions in table_at(manifest, "peerDependencies").items()
        if not table_at(manifest, "peerDependenciesMeta", name).get("optional")
    }
    optional = table_at(manifest, "optionalDependencies")
    for name, versions in (peers | table_at(manifest, "dependencies") | optional).items():
        if name not in tarball.bundled:
            with notes.leaving_out(name, f"the package {tarball.package.label}"):
                yield npm_need(name, versions, name in optional)


def _note_what_is_unused(tarball: Tarball, notes: Notes) -> None:
    list(_dependencies(tarball, {}, notes))
    scripts = table_at(tarball.manifest, "scripts").keys() & {
        "preinstall",
        "install",
        "postinstall",
    }
    # TypeScript may get esbuild unasked, and its script only makes it start sooner.
    if scripts and tarball.package.name != "esbuild":
        notes.add(f"the install script of the package {tarball.package.label} is not run.")


def _layout(needs: Sequence[NpmNeed], graph: _Graph) -> dict[str, Tarball]:
    """Put each package at the top, or below its user if another version would be found first."""
    layout: dict[str, Tarball] = {}
    bundled: set[str] = set()
    waiting = deque(("", need) for need in needs)
    while waiting:
        user, need = waiting.popleft()
        tarball = graph.npm.answer(need)
        assert tarball
        chain = user.split(_NESTED) if user else []
        searched = [_NESTED.join([*chain[:end], need.name]) for end in range(len(chain), -1, -1)]
        found = next((place for place in searched if place in layout or place in bundled), None)
        if found in layout and layout[found].package == tarball.package:
            continue
        if len(layout) >= MAX_PLACES or len(chain) > MAX_NESTING:
            raise CheckError(
                f"its npm packages need more than the limit of {MAX_PLACES:,} folders or "
                f"{MAX_NESTING} levels. List only what the bot uses in play."
            )
        place = searched[0] if found else need.name
        layout[place] = tarball
        bundled.update(place + _NESTED + name for name in tarball.bundled)
        waiting += ((place, each) for each in graph.usable_dependencies(tarball))
    return layout
