"""This module describes the packages that a bot is given, and those that a contest allows."""

from typing import Literal

import msgspec


class Package(msgspec.Struct, frozen=True, omit_defaults=True):
    """A package is one file from a registry, locked by its hash."""

    registry: Literal["python", "npm"]
    name: str
    version: str
    sha256: str


class PackageRules(msgspec.Struct, frozen=True, omit_defaults=True):
    allow: tuple[str, ...] | None = None
    """A bot may ask for these, and gets what they depend on too. None allows any package."""
    max_mb: int = 1024
    """One bot's packages may come to this much, unpacked."""
