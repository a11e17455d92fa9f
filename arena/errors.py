"""The failures that are reported in words, each kept apart by whose failure it is."""

from collections.abc import Callable
from typing import Literal

FaultKind = Literal["crash", "timeout", "malformed", "illegal", "memory", "limit"]
Warn = Callable[[str], None]


class ArenaError(Exception):
    """Its message names the cause and the cure. The command line prints it with no traceback."""

    exit_code = 1


class InputError(ArenaError):
    """What the user gave cannot be used."""

    exit_code = 2


class CheckError(ArenaError):
    """A bot did not build, or did not pass its check."""


class HostError(ArenaError):
    """The machine or the referee failed. No bot is charged with it."""


class UnfitHostError(HostError):
    """No bot can be started as the host is set up, and running with no sandbox is not the cure."""


class KilledError(HostError):
    """A bot was ended by a SIGKILL that the referee did not send."""


class SuspendedError(HostError):
    """A bot ran out of time while the referee was suspended."""


class DamageError(HostError):
    """Something in the home is no longer as it was stored."""


class FaultError(Exception):
    """A bot's fault. The detail goes into records, so it holds nothing that varies between runs."""

    def __init__(self, kind: FaultKind, detail: str) -> None:
        super().__init__(kind, detail)
        self.kind = kind
        self.detail = detail
