"""This module chooses one version of each Python package, so that all requirements hold."""

import platform
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from packaging.specifiers import SpecifierSet
from resolvelib import AbstractProvider, BaseReporter, Resolver
from resolvelib.resolvers import ResolutionImpossible, ResolutionTooDeep

from arena.bots.packages.client import require_count
from arena.bots.packages.notes import Notes
from arena.bots.packages.pip import Pip, Wheel, is_among
from arena.bots.packages.specs import PythonNeed, python_need
from arena.errors import CheckError
from arena.records.packages import Package
from arena.text import printable

MAX_VERSIONS_TRIED = 20

_MAX_ROUNDS = 10_000
_CAUSES_SHOWN = 4

Key = tuple[str, frozenset[str]]
"""A package with extras is resolved apart, and depends on the same version without them."""


class _Choice(NamedTuple):
    name: str
    wheel: Wheel
    extras: frozenset[str]


class _NoSolutionError(Exception):
    """Its message lists the requirements that could not all be met."""


def lock_python(
    needs: Sequence[PythonNeed], limits: Sequence[PythonNeed], pip: Pip, notes: Notes
) -> dict[Package, Path]:
    """Return the packages and their downloads. A need that cannot be met alone is left out."""
    require_count(len(needs))
    provider = _Provider(pip, limits)
    pip.fetch_ahead(map(provider.limited, needs))
    usable = []
    for need in needs:
        if pip.best(need.name, provider.limited(need).versions):
            usable.append(need)
        else:
            reason = (
                f"the registry has no wheel of it for {_this_host()}. Check its name and version."
            )
            notes.leave_out(str(provider.limited(need)), "", reason)
    try:
        return _resolve(usable, provider, notes)
    except _NoSolutionError:
        usable = [need for need in usable if _resolves_alone(need, usable, pip, notes)]
    try:
        return _resolve(usable, provider, notes)
    except _NoSolutionError as error:
        raise CheckError(
            f"its packages conflict: no wheels for {_this_host()} meet {error}. Loosen a version, "
            "or leave a package out."
        ) from None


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
        return is_among(candidate.wheel, requirement.versions)

    def get_dependencies(self, candidate: _Choice) -> list[PythonNeed]:
        self._pip.client.require_time()
        needs = list(_dependencies(candidate, Notes()))
        self._pip.fetch_ahead(map(self.limited, needs))
        return list(_with_bases(needs))
