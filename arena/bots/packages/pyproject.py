"""This module reads the dependencies in a pyproject.toml, in the standard's form and Poetry's."""

import re
from collections.abc import Iterator

from packaging.utils import canonicalize_name

from arena.bots.packages.need_files import NeedFiles
from arena.bots.packages.specs import ONLY_NAMES, PythonNeed, is_trick_arena, python_need
from arena.errors import InputError
from arena.toml_file import table_at

_ELSEWHERE = {"git", "path", "url", "file", "source", "index", "workspace"}
_POETRY_CLAUSE = re.compile(r"(\^|~=?|[<>!=]=?)?\s*([\w.*+!-]+)[\s,]*")
_LONGEST_POETRY_VERSION = 200


def dependencies_in(files: NeedFiles, name: str) -> Iterator[PythonNeed]:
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
