"""This module follows npm packages' dependencies, and lays them out as Node looks for them."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.bots.packages.notes import Notes
from arena.bots.packages.npm import Npm, Tarball, is_for_another_host
from arena.bots.packages.specs import NpmNeed, npm_need
from arena.errors import CheckError
from arena.records.packages import Package
from arena.text import quoted
from arena.toml_file import table_at

MAX_PLACES = 2000
MAX_NESTING = 8

_NESTED = "/node_modules/"


def lock_npm(needs: Sequence[NpmNeed], npm: Npm, notes: Notes) -> dict[Package, Path]:
    """Return the packages and their downloads. A need that cannot be met is left out."""
    graph = _Graph(needs, npm)
    usable = []
    for need in needs:
        if not (missing := graph.missing_for(need)):
            usable.append(need)
        elif not is_for_another_host(need):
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
    """A graph fetches all that the needs lead to, one level at a time."""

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
