"""This module describes the packages that a bot is given, and those that a contest allows."""

from typing import Literal

import msgspec

Registry = Literal["python", "npm"]


class Package(msgspec.Struct, frozen=True, omit_defaults=True):
    """A package is one file from a registry, locked by its hash."""

    registry: Registry
    name: str
    version: str
    sha256: str
    file: str = ""
    """The registry's client saved it under this name. A wheel's says which hosts it fits."""
    size: int = 0
    """It unpacks to this many bytes."""
    is_asked_for: bool = False
    """If not, it is there only because another package depends on it."""
    depends_on: tuple[str, ...] = ()
    """These are the names of other packages of the same lock and registry."""
    places: tuple[str, ...] = ()
    """An npm package lies at each of these paths below `node_modules`."""
    platform: str = ""
    """An npm package that does not fit every host was locked on this one, such as `linux-x64`."""

    @property
    def label(self) -> str:
        return f"{self.name} {self.version}"


class PackageRules(msgspec.Struct, frozen=True, omit_defaults=True):
    allow: tuple[str, ...] | None = None
    """A bot may ask for these, and gets what they depend on too. None allows any package."""
    max_mb: int = 1024
    """One bot's packages may come to this much, unpacked."""
