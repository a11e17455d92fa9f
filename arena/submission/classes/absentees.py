"""This module remembers the imported teams that have no bot, of which the database has no row."""

import hashlib
from contextlib import suppress

import msgspec

from arena.errors import HostError
from arena.store.home import Home
from arena.store.owners import owner_key
from arena.submission.classes.outcome import Outcome, State

_FOLDER = "teams"


def remember(outcome: Outcome, home: Home) -> None:
    """Record a team whose hand-in entered no bot, or forget that once one has."""
    owner = outcome.team.owner
    name = hashlib.sha256(owner_key(owner).encode()).hexdigest()[:16]
    file = home.path / _FOLDER / f"{name}.json"
    if outcome.state not in (State.FAILED, State.NOTHING, State.UNCLEAR):
        file.unlink(missing_ok=True)
        return
    state = State.TO_CHECK if isinstance(outcome.result, HostError) else outcome.state
    content = msgspec.json.encode((owner, state))
    if not file.is_file() or file.read_bytes() != content:
        file.parent.mkdir(0o700, exist_ok=True)
        file.write_bytes(content)


def absentees(home: Home) -> list[tuple[str, State]]:
    """Return each such team's owner, with the outcome of its last import."""
    found = []
    for file in sorted((home.path / _FOLDER).glob("*.json")):
        with suppress(msgspec.DecodeError):  # An import was killed, and its next run writes it.
            found.append(msgspec.json.decode(file.read_bytes(), type=tuple[str, State]))
    return found
