"""What counts as a package's name with versions. Nothing else reaches pip or npm."""

import re
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from arena.errors import InputError

MAX_SPEC_LENGTH = 1000
ONLY_NAMES = "a package is fetched only by its own name, never from an address or a path."

_SPECIFIERS = re.compile(r"[\w.*+!<>=~,-]*", re.ASCII)
_NPM_NAME = re.compile(r"(@[a-z0-9][\w.-]*/[\w]|[A-Za-z0-9])[\w.-]*", re.ASCII)
_NPM_RANGE = re.compile(r"([\w*^~<>=][\w.*+^~<>=| -]*)?", re.ASCII)
# npm takes these for files. Its older releases allow any character for the second dot.
_NPM_FILE = re.compile(r"\.(tgz|tar|tar.gz)$", re.IGNORECASE)
_LONGEST_NAME = 214


class PythonNeed(NamedTuple):
    name: str
    versions: SpecifierSet
    extras: frozenset[str] = frozenset()
    is_from_conda: bool = False
    """Whether its versions were chosen for another Python and registry, and so may give way."""

    def __str__(self) -> str:
        return f"{self.name}{self.versions}"


class NpmNeed(NamedTuple):
    name: str
    versions: str
    is_optional: bool = False

    def __str__(self) -> str:
        return f"{self.name}@{self.versions}"


def is_trick_arena(name: str) -> bool:
    return canonicalize_name(name).replace("-", "") == "trickarena"


def python_need(text: str, extra: str = "") -> PythonNeed | None:
    """Return what a requirement asks for, or None if this host needs nothing for it."""
    if len(text) > MAX_SPEC_LENGTH:
        raise InputError(f"it is longer than the limit of {MAX_SPEC_LENGTH:,} characters.")
    try:
        requirement = Requirement(text)
        applies = not requirement.marker or requirement.marker.evaluate({"extra": extra})
    except (ValueError, KeyError, RecursionError):
        if "/" in text or "\\" in text or text.startswith("."):
            raise InputError(ONLY_NAMES) from None
        raise InputError("it is not a requirement. Write one as in: numpy==2.1.0") from None
    if not applies or is_trick_arena(requirement.name):
        return None
    is_file = requirement.name.lower().endswith((".whl", ".zip", ".tar.gz"))
    if requirement.url:
        raise InputError(
            f"{ONLY_NAMES} For the registry's, write: {requirement.name[:80]}==VERSION"
        )
    if is_file or not _SPECIFIERS.fullmatch(str(requirement.specifier)):
        raise InputError(ONLY_NAMES)
    if len(requirement.name) > _LONGEST_NAME:
        raise InputError("that is too long for the name of a package.")
    extras = frozenset(map(canonicalize_name, requirement.extras))
    return PythonNeed(canonicalize_name(requirement.name), requirement.specifier, extras)


def _is_npm_name(name: str) -> bool:
    is_usable = len(name) <= _LONGEST_NAME and name != "node_modules"
    return is_usable and bool(_NPM_NAME.fullmatch(name)) and not _NPM_FILE.search(name)


def npm_need(name: str, versions: object, is_optional: bool = False) -> NpmNeed:
    if not _is_npm_name(name):
        raise InputError("that is not the name of an npm package.")
    if not isinstance(versions, str) or len(versions) > MAX_SPEC_LENGTH:
        raise InputError('its version should be a short string, such as "^1.2.0".')
    versions = versions.strip()
    if not _NPM_RANGE.fullmatch(versions) or _NPM_FILE.search(versions):
        raise InputError(ONLY_NAMES)
    return NpmNeed(name, versions or "*", is_optional)
