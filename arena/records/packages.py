"""The packages that a bot is given, and those that a contest allows."""

from typing import Literal

import msgspec

Registry = Literal["python", "npm"]


class Package(msgspec.Struct, frozen=True, omit_defaults=True):
    """One file from a registry, locked by its hash."""

    registry: Registry
    name: str
    version: str
    sha256: str
    file: str = ""
    """The name under which the registry's client saved it. A wheel's says which hosts it fits."""
    size: int = 0
    """Its size in bytes, unpacked."""
    is_asked_for: bool = False
    """False if it is there only because another package depends on it."""
    depends_on: tuple[str, ...] = ()
    """The names of other packages of the same lock and registry."""
    places: tuple[str, ...] = ()
    """The paths below `node_modules` at which an npm package lies."""
    platform: str = ""
    """Where an npm package that does not fit every host was locked, such as `linux-x64`."""

    @property
    def label(self) -> str:
        return f"{self.name} {self.version}"


class PackageRules(msgspec.Struct, frozen=True, omit_defaults=True):
    allow: tuple[str, ...] | None = None
    """The packages that a bot may ask for, or None for any. It gets their dependencies too."""
    max_mb: int = 1024
    """The most that one bot's packages may come to, unpacked."""
