"""The packages that a bot asks for. Reading them uses no network, and refuses no bot."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace
from packaging.utils import canonicalize_name

from arena.bots.packages.need_files import NeedFiles, Notes, Table
from arena.bots.packages.specs import (
    ONLY_NAMES,
    NpmNeed,
    PythonNeed,
    is_trick_arena,
    npm_need,
    python_need,
)
from arena.errors import InputError
from arena.languages.bot_files import start_of_file
from arena.languages.language import Proposal
from arena.languages.toolchains import shell_line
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

_INCLUDE = re.compile(r"(-r|-c|--requirement|--constraint)[\s=]*(.+)")
_EDITABLE = re.compile(r"-e|--editable")
_HASH = re.compile(r"\s--hash[ =]\S+")
_COMMENT = re.compile(r"(^|\s)#.*")

_ELSEWHERE = {"git", "path", "url", "file", "source", "index", "workspace"}
_POETRY_CLAUSE = re.compile(r"(\^|~=?|[<>!=]=?)?\s*([\w.*+!-]+)[\s,]*")
_LONGEST_POETRY_VERSION = 200


class Needs(msgspec.Struct, frozen=True):
    python: tuple[PythonNeed, ...] = ()
    python_limits: tuple[PythonNeed, ...] = ()
    """Limits on the version of a package, if something else asks for it."""
    npm: tuple[NpmNeed, ...] = ()
    files: tuple[str, ...] = ()
    """The files that the needs were read from."""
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
        python += ((need, False) for need in _dependencies_in(files, name))
    if name := files.find("requirements.txt"):
        python += _requirements_in(files, name)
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


def wanted_packages(snapshot: Path, folder: Path, needs: Needs, proposal: Proposal) -> Needs:
    """Return the needs of the project in a folder, without those of a script that does not play."""
    recipe = proposal.recipe
    scripts = (snapshot / file for file in (*proposal.uses, Path(recipe.folder, *recipe.run[:1])))
    starts = (_start_of(script) for script in scripts if script.is_file())
    commands = " ".join((shell_line(recipe.build or ""), *recipe.run[:1], *starts)).lower()
    if needs.python and not any(sign in commands for sign in ("python", ".py")):
        needs = _without(needs, "requirements.txt and pyproject.toml", "it runs no Python")
        needs = replace(needs, python=())
    if needs.npm and not any(sign in commands for sign in ("node", "npm", "npx", ".js", ".mjs")):
        needs = replace(_without(needs, "package.json", "it does not run Node"), npm=())
    if needs.npm and (snapshot / folder / "node_modules").is_dir():
        needs = replace(_without(needs, "package.json", "it brings its node_modules"), npm=())
    return needs.with_npm(dict(proposal.npm_tools))


def _without(needs: Needs, files: str, reason: str) -> Needs:
    warning = f"No package is installed from {files}, since {reason}."
    return replace(needs, warnings=(*needs.warnings, warning))


def _start_of(script: Path) -> str:
    """Return the text of a file that may name an interpreter: a script or a Makefile."""
    text = start_of_file(script)
    return text if text.startswith("#!") or "make" in script.name.lower() else ""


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


def _requirements_in(
    files: NeedFiles, name: str, only_limits: bool = False
) -> Iterator[tuple[PythonNeed, bool]]:
    """Yield each requirement, and whether it only limits a version, as those of `-c` do.

    None of a requirements.txt's options is obeyed.
    """
    with files.notes.leaving_out(name):
        text = files.text(name)
        if _HASH.search(text):
            files.notes.add(f"the hashes in {quoted(name)} are not used: the lock has its own.")
        for line in _lines(text):
            with files.notes.leaving_out(line, name):
                if include := _INCLUDE.fullmatch(line):
                    other = _included(files, name, include[2])
                    is_limit = only_limits or include[1] in ("-c", "--constraint")
                    if other not in files.read:
                        yield from _requirements_in(files, other, is_limit)
                elif need := _need(line):
                    yield need, only_limits


def _lines(text: str) -> Iterator[str]:
    uncommented = "\n".join(_COMMENT.sub("", line).rstrip() for line in text.splitlines())
    for line in (uncommented + "\n").replace("\\\n", " ").split("\n"):
        if line := _HASH.sub("", line).strip():
            yield line


def _included(files: NeedFiles, parent: str, given: str) -> str:
    path = posixpath.join(posixpath.dirname(parent), given.strip("\"'").replace("\\", "/"))
    if found := files.find(path):
        return found
    raise InputError("there is no such file among the bot's own.")


def _need(line: str) -> PythonNeed | None:
    if _EDITABLE.match(line):
        # This is how pip freeze lists a clone of Trick Arena.
        if is_trick_arena(re.split(r"[/\\=\s]", line.rstrip("/"))[-1]):
            return None
        raise InputError(ONLY_NAMES)
    if line.startswith("-"):
        raise InputError("pip's options are not used. Packages come from the contest's registry.")
    return python_need(line)


def _dependencies_in(files: NeedFiles, name: str) -> Iterator[PythonNeed]:
    """Yield a pyproject.toml's dependencies, in the standard's form and in Poetry's."""
    with files.notes.leaving_out(name):
        top = files.toml(name)
        listed = table_at(top, "project").get("dependencies", [])
        if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
            raise InputError('`dependencies` should be a list of texts, such as ["numpy>=2"].')
        sources = table_at(top, "tool", "uv", "sources")
        elsewhere = set(map(canonicalize_name, sources))
        for text in listed:
            with files.notes.leaving_out(text, name):
                if need := python_need(text):
                    if need.name in elsewhere:
                        raise InputError(ONLY_NAMES)
                    yield need
        for package, given in table_at(top, "tool", "poetry", "dependencies").items():
            if package.lower() != "python" and not is_trick_arena(package):
                with files.notes.leaving_out(package, name):
                    for each in given if isinstance(given, list) else [given]:
                        if need := _poetry_need(package, each):
                            yield need


def _poetry_need(package: str, given: object) -> PythonNeed | None:
    table = given if isinstance(given, dict) else {"version": given}
    if table.keys() & _ELSEWHERE:
        raise InputError(ONLY_NAMES)
    if table.get("optional"):
        return None
    extras = table.get("extras", [])
    texts = [table.get(key, "") for key in ("version", "python", "platform", "markers")]
    if not isinstance(extras, list) or not all(isinstance(t, str) for t in (*texts, *extras)):
        raise InputError('its version should be a text, such as "^1.2".')
    version, python, platform, marker = map(str, texts)
    markers = [f"python_full_version {sign} '{number}'" for sign, number in _clauses(python)]
    markers += [f"sys_platform == '{platform}'"] * bool(platform) + [f"({marker})"] * bool(marker)
    versions = ",".join(sign + number for sign, number in _clauses(version))
    condition = f"; {' and '.join(markers)}" if markers else ""
    return python_need(f"{package}[{','.join(extras)}]{versions}{condition}")


def _clauses(constraint: str) -> Iterator[tuple[str, str]]:
    """Yield the standard's operators and versions for one of Poetry's constraints."""
    if len(constraint) > _LONGEST_POETRY_VERSION or _POETRY_CLAUSE.sub("", constraint.strip()):
        raise InputError('its version is not understood. Write one range, such as "^1.2".')
    for sign, version in _POETRY_CLAUSE.findall(constraint):
        if sign in ("^", "~") and (release := re.match(r"[0-9]+(\.[0-9]+)*", version)):
            numbers = [int(number) for number in release[0].split(".")]
            last = len(numbers) - 1
            first_above_zero = next((at for at, number in enumerate(numbers) if number), last)
            raised = first_above_zero if sign == "^" else min(1, last)
            yield ">=", version
            yield "<", ".".join(map(str, [*numbers[:raised], numbers[raised] + 1]))
        elif version != "*":
            yield "==" if sign in ("", "=") else sign, version
