"""The packages that a bot asks for. Reading them uses no network, and refuses no bot."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace
from packaging.utils import canonicalize_name

from arena.bots.packages import conda
from arena.bots.packages.need_files import NeedFiles, Notes, Table
from arena.bots.packages.rules import FOR_A_GPU
from arena.bots.packages.specs import (
    ONLY_NAMES,
    NpmNeed,
    PythonNeed,
    is_trick_arena,
    npm_need,
    python_need,
)
from arena.errors import InputError
from arena.languages.bot_files import BotFiles, start_of_file
from arena.languages.language import Proposal
from arena.languages.toolchains import shell_line
from arena.records.packages import Registry
from arena.text import quoted
from arena.toml_file import table_at

_UNUSED_LISTS = {
    r"pipfile|(env.*|conda.*)\.ya?ml|setup\.(py|cfg)|.*requirements?.*\.(txt|in)": (
        "Python packages come from requirements.txt, pyproject.toml or environment.yml."
    ),
    r"(poetry|uv|pdm)\.lock": "to pin versions, list them in requirements.txt.",
    r"yarn\.lock|pnpm-lock\.yaml|npm-shrinkwrap\.json": "to fix versions, use package.json.",
    r"\.npmrc|pip\.(conf|ini)": "packages come from the contest's registry.",
}

_INCLUDE = re.compile(r"(-r|-c|--requirement|--constraint)[\s=]*(.+)")
_EDITABLE = re.compile(r"-e|--editable")
_HASH = re.compile(r"\s--hash[ =]\S+")
_COMMENT = re.compile(r"(^|\s)#.*")

_ELSEWHERE = {"git", "path", "url", "file"}
_POETRY_CLAUSE = re.compile(r"(\^|~=?|[<>!=]=?)?\s*([\w.*+!-]+)[\s,]*")
_LONGEST_POETRY_VERSION = 200

_Listed = tuple[PythonNeed, bool]
"""A requirement, and whether it only limits a version, as those of `-c` do."""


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
    python: list[_Listed] = []
    npm: list[NpmNeed] = []
    if name := files.find("package.json"):
        with files.notes.leaving_out(name):
            npm += _in_package_json(files, name)
    if name := files.find("pyproject.toml"):
        python += ((need, False) for need in _dependencies_in(files, name))
    if name := files.find("requirements.txt"):
        python += _requirements_in(files, name)
    if name := files.find("environment.yml") or files.find("environment.yaml"):
        python += _in_environment(files, name)
    # `pip freeze` lists these beside PyTorch, whose CPU build does without them.
    python = [(need, is_limit or _is_frozen_for_a_gpu(need)) for need, is_limit in python]
    python = _without_spare_conda(python, folder, files.notes)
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


def _is_frozen_for_a_gpu(need: PythonNeed) -> bool:
    return bool(need.versions and FOR_A_GPU.fullmatch(need.name))


def _without_spare_conda(python: list[_Listed], folder: Path, notes: Notes) -> list[_Listed]:
    """Let conda's lines give way to the author's, and only limit what a long list has unused."""
    own = (need for need, is_limit in python if not (is_limit or need.is_from_conda))
    pinned = {need.name for need in own if need.versions}
    names = {need.name for need, is_limit in python if need.is_from_conda and not is_limit}
    unused = set()
    if len(names) > conda.MAX_TAKEN_WHOLE:
        unused = names - conda.used_by(BotFiles(folder), names)
    if unused:
        notes.add(
            f"{len(unused):,} of the {len(names):,} packages in its conda environment are not "
            "imported, and are installed only if another needs them. To get one, put its name "
            "alone on a line of requirements.txt."
        )
    return [
        (need, is_limit or (need.is_from_conda and need.name in unused))
        for need, is_limit in python
        if not (need.is_from_conda and need.name in pinned)
    ]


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


def _requirements_in(files: NeedFiles, name: str, only_limits: bool = False) -> Iterator[_Listed]:
    with files.notes.leaving_out(name):
        text = files.text(name)
        if _HASH.search(text):
            files.notes.add(
                f"the hashes in {quoted(name)} are ignored: Trick Arena records each package's "
                "hash itself."
            )
        lines = [line for line in _lines(text) if line != "@EXPLICIT"]
        is_conda = any(map(conda.written_by_conda, lines))
        yield from _in_lines(files, name, lines, only_limits, is_conda)


def _in_lines(
    files: NeedFiles, name: str, lines: Sequence[str], only_limits: bool, is_conda: bool
) -> Iterator[_Listed]:
    """Yield what the lines of a requirements.txt ask for. None of pip's options is obeyed."""
    for line in lines:
        with files.notes.leaving_out(line, name):
            if include := _INCLUDE.fullmatch(line):
                other = _included(files, name, include[2])
                is_limit = only_limits or include[1] in ("-c", "--constraint")
                if other not in files.read:
                    yield from _requirements_in(files, other, is_limit)
            elif need := _need_in_conda_list(line) if is_conda else _need(line):
                yield need, only_limits


def _need_in_conda_list(line: str) -> PythonNeed | None:
    if conda.written_by_conda(line):
        return conda.conda_need(line)
    return (need := _need(line)) and conda.in_conda_list(need)


def _in_environment(files: NeedFiles, name: str) -> Iterator[_Listed]:
    """Yield the packages of conda's environment.yml, with those under `pip`. No channel is used."""
    with files.notes.leaving_out(name):
        listed = files.yaml(name).get("dependencies")
        if not isinstance(listed, list):
            raise InputError("it has no list of `dependencies`.")
        for spec in dict.fromkeys(each for each in listed if isinstance(each, str)):
            with files.notes.leaving_out(spec, name):
                if need := conda.conda_need(spec):
                    yield need, False
        for_pip = next((each.get("pip") for each in listed if isinstance(each, dict)), None) or []
        if not isinstance(for_pip, list) or not all(isinstance(each, str) for each in for_pip):
            raise InputError("its `pip` should be a list of requirements.")
        lines = [*_lines("\n".join(dict.fromkeys(for_pip)))]
        yield from _in_lines(files, name, lines, only_limits=False, is_conda=True)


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
            raise InputError('`dependencies` should be a list of strings, such as ["numpy>=2"].')
        given_sources = table_at(top, "tool", "uv", "sources").items()
        sources = {str(canonicalize_name(package)): given for package, given in given_sources}
        for text in listed:
            with files.notes.leaving_out(text, name):
                if need := python_need(text):
                    if need.name in sources:
                        _pass_over_source(need.name, sources[need.name], files.notes)
                    yield need
        for package, given in table_at(top, "tool", "poetry", "dependencies").items():
            if package.lower() != "python" and not is_trick_arena(package):
                with files.notes.leaving_out(package, name):
                    for each in given if isinstance(given, list) else [given]:
                        if need := _poetry_need(package, each):
                            if isinstance(each, dict) and "source" in each:
                                _pass_over_source(need.name, {"index": each["source"]}, files.notes)
                            yield need


def _pass_over_source(package: str, given: object, notes: Notes) -> None:
    """Warn that a package comes from the registry. Raise if it is a folder of its author's own."""
    for source in given if isinstance(given, list) else [given]:
        table = source if isinstance(source, dict) else {}
        # The registry's package of that name would be a stranger's.
        if table.get("workspace") or not str(table.get("path", ".whl")).endswith(".whl"):
            raise InputError(f"{ONLY_NAMES} If it is your own, put its module beside the bot.")
        if str(table.get("index")).lower() != "pypi":
            notes.add(f"{quoted(package)} comes from the contest's registry, not from its source.")


def _poetry_need(package: str, given: object) -> PythonNeed | None:
    table = given if isinstance(given, dict) else {"version": given}
    if table.keys() & _ELSEWHERE:
        raise InputError(ONLY_NAMES)
    if table.get("optional"):
        return None
    extras = table.get("extras", [])
    texts = [table.get(key, "") for key in ("version", "python", "platform", "markers")]
    if not isinstance(extras, list) or not all(isinstance(t, str) for t in (*texts, *extras)):
        raise InputError('its version should be a string, such as "^1.2".')
    version, python, platform, marker = map(str, texts)
    pythons = " or ".join(filter(None, map(_python_marker, re.split(r"\|\|?", python))))
    markers = [f"({pythons})"] * bool(pythons)
    markers += [f"sys_platform == '{platform}'"] * bool(platform) + [f"({marker})"] * bool(marker)
    versions = ",".join(sign + number for sign, number in _clauses(version))
    condition = f"; {' and '.join(markers)}" if markers else ""
    return python_need(f"{package}[{','.join(extras)}]{versions}{condition}")


def _python_marker(constraint: str) -> str:
    markers = []
    for sign, number in _clauses(constraint):
        # For Poetry, Python 3.11 is any 3.11.x.
        is_series = sign in ("==", "!=") and re.fullmatch(r"[0-9]+(\.[0-9]+)?", number)
        markers.append(f"python_full_version {sign} '{number}{'.*' if is_series else ''}'")
    return " and ".join(markers)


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
