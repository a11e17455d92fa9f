"""The exceptions, which say whether the user, a bot or the host is at fault."""

from collections.abc import Callable
from typing import Literal, Self

FaultKind = Literal["crash", "timeout", "malformed", "illegal", "memory", "limit"]

INTERRUPTED = 130
"""The exit code after Ctrl-C."""


class ArenaError(Exception):
    """A failure whose message names the cause and the cure. It is printed with no traceback.

    A cure that takes a command's option goes in `hint`, which the site never shows. A long
    message gives its line with the `likely_cause` apart as well, for summaries.
    """

    exit_code = 1

    def __init__(self, message: str, hint: str = "", likely_cause: str = "") -> None:
        super().__init__(message)
        self.hint, self.likely_cause = hint, likely_cause

    def about(self, subject: str) -> Self:
        """Return the same error, with the subject before its message."""
        return type(self)(f"{subject}: {self}", self.hint, self.likely_cause)


Warn = Callable[[str | ArenaError], None]
"""A function that tells the user of a sentence, or of an error that the program goes on past."""


def with_hint(message: str | ArenaError) -> str:
    """Return a message for the terminal."""
    if isinstance(message, str) or not message.hint:
        return str(message)
    return f"{message}{'' if message.hint[0].isspace() else ' '}{message.hint}"


class InputError(ArenaError):
    """What the user gave cannot be used."""

    exit_code = 2


class BotNameError(InputError):
    """A new bot's name is reserved, or belongs to another owner."""


class UnavailableGameError(InputError):
    """A record's game is not installed, or not with the rules under which it was played."""


class NoSandboxError(ArenaError):
    """An entrant's code would have to run outside the sandbox, which the user has not allowed."""

    exit_code = 2


class CheckError(ArenaError):
    """A bot did not build, or did not pass its check."""


class GameError(ArenaError):
    """A game's code breaks a promise that the referee depends on."""


class HostError(ArenaError):
    """The machine or the referee failed. No bot is charged with it."""


class UnfitHostError(HostError):
    """No bot can be started as the host is set up, and running with no sandbox is not the cure."""


class RegistryError(HostError):
    """A package could not be fetched, though the registry did not say that it lacks it."""


class KilledError(HostError):
    """A bot was ended by a SIGKILL that the referee did not send."""


class SuspendedError(HostError):
    """A bot ran out of time while the referee was suspended."""


class OverrunError(HostError):
    """A seat took far longer than planned, though within the limits, so its match was given up."""

    seat = (0.0, 0.0, 0)
    """The seconds that it took to start and to think, and its decisions."""
    bot = ""

    def about(self, subject: str) -> Self:
        return self


class DamageError(HostError):
    """Something in the home is no longer as it was stored."""


class FaultError(Exception):
    """A bot is at fault. The detail is recorded, so it holds nothing that varies between runs."""

    def __init__(self, kind: FaultKind, detail: str) -> None:
        super().__init__(kind, detail)
        self.kind = kind
        self.detail = detail
