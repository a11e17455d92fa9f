"""This module defines the failures that are reported in words, by whose failure each is."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Literal, NamedTuple

FaultKind = Literal["crash", "timeout", "malformed", "illegal", "memory", "limit"]


class Remedy(Enum):
    """A remedy is a step that needs an option. `arena.cli.remedies` has the sentence for each."""

    OTHER_HOME = auto()
    COPY_OF_HOME = auto()
    OTHER_NAME = auto()
    SUBMIT_ALONE = auto()
    SANDBOX_OFF = auto()
    FEWER_WORKERS = auto()
    RESTART = auto()
    RESTART_FOR_NEW_VERSION = auto()
    RESTART_IF_NO_COPY = auto()
    NO_REDO = auto()
    OTHER_BOT_TO_REDO = auto()
    OTHER_REPORT_FOLDER = auto()
    OTHER_ADDRESS = auto()


class SubmitAs(NamedTuple):
    """The user can choose another name, or submit as this owner, who holds the name."""

    owner: str


class RunByHand(NamedTuple):
    """The user can run this shell command, which names the host's folders, to repeat a fault."""

    command: str


class FreezeAfresh(NamedTuple):
    """The user can undo this tournament's freeze, and freeze what its file names now."""

    home: str
    file: str


AnyRemedy = Remedy | SubmitAs | RunByHand | FreezeAfresh


class Advice(NamedTuple):
    """An error or a warning takes this in place of a string, to add a remedy for the terminal."""

    text: str
    remedy: AnyRemedy | None


Warn = Callable[[str | Advice], None]


class ArenaError(Exception):
    """Its message names the cause and the cure. The command line prints it with no traceback."""

    exit_code = 1

    def __init__(self, message: str | Advice) -> None:
        self.advice = Advice(message, None) if isinstance(message, str) else message
        super().__init__(self.advice.text)

    def about(self, subject: str) -> Advice:
        """Return the message with the subject before it, and the same remedy, for a new error."""
        return Advice(f"{subject}: {self}", self.advice.remedy)


class InputError(ArenaError):
    """What the user gave cannot be used."""

    exit_code = 2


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


class DamageError(HostError):
    """Something in the home is no longer as it was stored."""


class FaultError(Exception):
    """A bot is at fault. The detail is recorded, so it holds nothing that varies between runs."""

    def __init__(self, kind: FaultKind, detail: str) -> None:
        super().__init__(kind, detail)
        self.kind = kind
        self.detail = detail
