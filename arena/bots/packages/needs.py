"""This module reads which packages a bot asks for. It uses no network, and refuses no bot."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from arena.bots.packages.need_files import NeedFiles, Table
from arena.bots.packages.notes import Notes
from arena.bots.packages.pyproject import dependencies_in
from arena.bots.packages.requirements import requirements_in
from arena.bots.packages.specs import NpmNeed, PythonNeed, is_trick_arena, npm_need
from arena.errors import InputError
from arena.records.packages import Registry
from arena.text import quoted
from arena.toml_file import table_at

_UNUSED_LISTS = {
    r"pipfile|environment\.ya?ml|setup\.(py|cfg)|.*requirements?.*\.(txt|in)": (
        "Python packages come from requirements.txt or pyproject.toml."
    ),
    r"(poetry|uv|pdm)\.lock": "to fix versions, list them in requirements.txt.",
    r"yarn\.lock|pnpm-lock\.yaml|npm-shrinkwrap\.json": "to fix versions, use package.json.",
    r"\.npmrc|pip\.(conf|ini)": "packages come from the contest's registry.",
}


class Needs(msgspec.Struct, frozen=True):
    python: tuple[PythonNeed, ...] = ()
    python_limits: tuple[PythonNeed, ...] = ()
    """These limit the version of a package, if something else asks for it."""
    npm: tuple[NpmNeed, ...] = ()
    files: tuple[str, ...] = ()
    """It was read from these files."""
    warnings: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.python or self.npm)

    def names(self) -> list[tuple[Registry, str]]:
        """Return the registry and the name of each package that is asked for."""
        names: list[tuple[Registry, str]] = [("python", need.name) for need in self.python]
        return names + [("npm", need.name) for need in self.npm]

    def with_npm(self, ranges: Mapping[str, str]) -> "Needs":
        """Return the needs with these npm packages too. One that is there keeps its version."""
        notes, known = Notes(), {need.name for need in self.npm}
        new = {name: versions for name, versions in ranges.items() if name not in known}
        added = tuple(_npm_needs(new, notes, "package.json"))
        return replace(self, npm=self.npm + added, warnings=self.warnings + notes.warnings)


def needs_of(folder: Path) -> Needs:
    files = NeedFiles(folder)
    python: list[tuple[PythonNeed, bool]] = []
    npm: list[NpmNeed] = []
    if name := files.find("package.json"):
        with files.notes.leaving_out(name):
            npm += _in_package_json(files, name)
    if name := files.find("pyproject.toml"):
        python += ((need, False) for need in dependencies_in(files, name))
    if name := files.find("requirements.txt"):
        python += requirements_in(files, name)
    for name in sorted(set(os.listdir(folder)) - set(files.read)):
        for pattern, advice in _UNUSED_LISTS.items():
            if re.fullmatch(pattern, name.lower()):
                files.notes.add(f"{quoted(name)} is not used: {advice}")
    return Needs(
        python=tuple(dict.fromkeys(need for need, is_limit in python if not is_limit)),
        python_limits=tuple(dict.fromkeys(need for need, is_limit in python if is_limit)),
        npm=tuple(npm),
        files=tuple(files.read),
        warnings=files.notes.warnings,
    )


def _in_package_json(files: NeedFiles, name: str) -> Iterator[NpmNeed]:
    top = files.json(name)
    keys = ("dependencies", "optionalDependencies")
    if not all(isinstance(top.get(key, {}), dict) for key in keys):
        raise InputError('its dependencies should be an object, such as {"lodash": "^4.17.0"}.')
    required, optional = (table_at(top, key) for key in keys)
    locked: Table = {}
    if (required or optional) and (lock := files.find("package-lock.json")):
        with files.notes.leaving_out(lock):
            locked = table_at(files.json(lock), "packages")
    locked_for = table_at(locked, "", keys[0]) | table_at(locked, "", keys[1])
    for need in _npm_needs(required | optional, files.notes, name):
        exact = table_at(locked, f"node_modules/{need.name}").get("version")
        # A lock file that was made for another range is out of date.
        is_current = locked_for.get(need.name) == need.versions
        if is_current and isinstance(exact, str) and re.fullmatch(r"([0-9]{1,9}\.?){3}", exact):
            need = need._replace(versions=exact)
        yield need._replace(is_optional=need.name in optional)


def _npm_needs(ranges: Mapping[str, object], notes: Notes, file: str) -> Iterator[NpmNeed]:
    for name, versions in ranges.items():
        if not is_trick_arena(name):
            with notes.leaving_out(name, file):
                yield npm_need(name, versions)
