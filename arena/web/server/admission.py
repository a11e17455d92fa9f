"""Who may upload what, and under which name.

The rules are checked as a file arrives, and again as its bot is entered.
"""

import math
import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from itertools import chain, count
from typing import NamedTuple

from arena.bots.bot_ref import default_name
from arena.bots.intake import SUFFIXES
from arena.bots.names import MAX_NAME, name_from_file, short_name_from
from arena.contest.terms import (
    MAX_NOTE,
    MAX_TRIALS_PER_HOUR,
    MAX_UPLOAD_MB,
    MAX_UPLOADS_PER_HOUR,
    Contest,
)
from arena.errors import InputError
from arena.languages import languages
from arena.sandbox.program import MEGABYTE
from arena.store.database import Database
from arena.store.owners import Invitation, Invitations, is_same_owner
from arena.store.roster import Roster, Submitted
from arena.store.rulings import Disqualifications
from arena.store.uploads import Sending, Uploads
from arena.submission.submitter import is_reserved
from arena.text import counted, fold, plain_letters, printable, quoted
from arena.tournament.deadline import time_in_words

MAX_FIELDS = 10
MAX_FIELD_BYTES = 256 * 1024
MAX_QUEUED = 1000
TOO_LARGE = f"the upload is larger than the limit of {MAX_UPLOAD_MB} MB."
NO_UPLOADS = (
    "This server takes no uploads: its host cannot run bots safely, or another server takes them. "
    "Ask the organiser how to send your bot."
)

_GENERAL_WORDS = (
    "agent|app|archive|assignment|bot|code|copy|entry|file|final|fixed|homework|index|latest|main|"
    "my|new|old|our|player|program|project|run|solution|source|src|starter|submission|test|"
    "untitled|upload|version|v|"
    "js|node|py|"
) + "|".join(re.escape(language.name) for language in languages())


class RefusalError(InputError):
    """A refused request, with a status and a message for the entrant."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def require_qualified(database: Database, owner: str) -> None:
    if ruling := Disqualifications(database).of_owner(owner):
        raise RefusalError(
            HTTPStatus.FORBIDDEN,
            f"your bot {ruling.bot} is disqualified, so no upload of yours is taken. The "
            f"organiser's reason: {printable(ruling.reason)}",
        )


def is_taken(contest: Contest, database: Database, owner: str, name: str) -> bool:
    """Return whether a bot's name is reserved, another owner's, or that of one given by path."""
    if known := Roster(database).find(name):
        return is_reserved(name) or not is_same_owner(known.entry.owner, owner)
    # A bot that is given by path is not in the roster, where a bot of its name would replace it.
    results, file = contest.results(database), contest.read_file()
    names = [*(results.tournament.settings.baselines if results else ())]
    if file:
        names += (variant.variant_name for variant in file.variants)
        renamed = Roster(database).earlier_names()
        for ref in (*file.baselines, *(file.bots or ()), *file.variants):
            if fold(ref.name) in renamed:  # The newcomer would take the renamed bot's place.
                names.append(ref.name)
            if ref.is_on_disk():
                names += [ref.text, default_name(ref.path)]
    return is_reserved(name) or fold(name) in map(fold, names)


def require_admissible(contest: Contest, database: Database, sender: Invitation, name: str) -> None:
    """Raise unless the sender may enter a bot of this name.

    The deadline and a freeze are not checked: they bind an upload as it arrives.
    """
    if Invitations(database).find(sender.token_hash) is None:
        raise RefusalError(HTTPStatus.FORBIDDEN, "the token that it came with has been revoked.")
    require_qualified(database, sender.owner)
    if is_taken(contest, database, sender.owner, name):
        raise RefusalError(
            HTTPStatus.FORBIDDEN, f"the name {quoted(name)} is taken. Give the bot another."
        )
    roster = Roster(database)
    others = [other for other in roster.bots_of(sender.owner) if fold(other) != fold(name)]
    if len(others) >= (allowed := contest.terms(database).bots_per_owner):
        raise RefusalError(
            HTTPStatus.FORBIDDEN,
            f"an owner may have {counted(allowed, 'bot')}, and you have "
            f"{', '.join(others)}. To replace a bot, upload under its name.",
        )


def require_not_withdrawn(database: Database, owner: str, version: str) -> None:
    """Raise if these are files that the organiser took out, under whatever name they come."""
    for bot in Roster(database).bots_with(owner, {version}):
        if bot.withdrawn:
            raise RefusalError(
                HTTPStatus.FORBIDDEN,
                f"the organiser withdrew {bot.entry.name}, and these are its files, so they stay "
                "out. Ask the organiser what to change.",
            )


def is_open_to(contest: Contest, database: Database, owner: str) -> bool:
    """Return whether an upload or a trial of this owner's would be taken now."""
    try:
        require_qualified(database, owner)
        _require_open(contest, database, owner, datetime.now(UTC))
    except RefusalError:
        return False
    return True


def enqueue(contest: Contest, database: Database, sender: Invitation, sent: Sending) -> int:
    """Queue an upload and return its number, or that of the same one if it is queued already."""
    if len(sent.content) > MAX_UPLOAD_MB * MEGABYTE:
        raise RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, TOO_LARGE)
    is_trial, arrived_at = sent.trial is not None, datetime.now(UTC)  # The database may be busy.
    uploads = Uploads(database, are_trials=is_trial)
    with database.writing():
        sender = Invitations(database).find(sender.token_hash) or sender  # It may be renamed.
        sent = sent._replace(bot=sent.bot and Roster(database).present_name(sent.bot, sender.owner))
        for last in uploads.latest_of(sender.owner, 1):
            if last.is_queued and last.is_same_as(sender, sent):
                return last.id
        _require_open(contest, database, sender.owner, arrived_at)
        if sent.bot:
            require_admissible(contest, database, sender, sent.bot)
        _require_within_rate(uploads, sender.owner, is_trial)
        number = uploads.add(sender, sent)
        if not is_trial:
            uploads.drop_waiting_before(number, contest.terms(database).bots_per_owner)
        if len(uploads.queue()) > MAX_QUEUED:
            raise RefusalError(
                HTTPStatus.SERVICE_UNAVAILABLE,
                f"the queue is full, at {MAX_QUEUED:,} uploads. Try again in a few minutes.",
            )
        return number


def valid_note(given: str) -> str:
    note = " ".join(given.split())
    if len(note) > MAX_NOTE:
        raise InputError(f"a note has at most {MAX_NOTE} characters.")
    return printable(note)


def safe_file_name(given: str) -> str:
    name = re.split(r"[/\\]", given)[-1]
    suffix = next((each for each in SUFFIXES if name.lower().endswith(each)), None)
    if suffix is None:
        raise InputError(
            f"{quoted(given)} is not a bot. Send a file ending in {', '.join(SUFFIXES)}."
        )
    return short_name_from(name[: -len(suffix)]) + suffix


def _require_open(contest: Contest, database: Database, owner: str, arrived_at: datetime) -> None:
    if closure := contest.why_closed(database):
        raise RefusalError(HTTPStatus.FORBIDDEN, closure)
    if (deadline := contest.deadline_for(database, owner)) and arrived_at > deadline:
        raise RefusalError(
            HTTPStatus.FORBIDDEN,
            f"the deadline was {time_in_words(deadline)}, and no upload is taken after it.",
        )


def _require_within_rate(uploads: Uploads, owner: str, are_trials: bool) -> None:
    most, kind = (
        (MAX_TRIALS_PER_HOUR, "trials") if are_trials else (MAX_UPLOADS_PER_HOUR, "uploads")
    )
    if len(latest := uploads.latest_of(owner, most)) == most:
        age = datetime.now(UTC) - datetime.fromisoformat(latest[-1].received_at)
        if (minutes := math.ceil(60 - age / timedelta(minutes=1))) > 0:
            raise RefusalError(
                HTTPStatus.TOO_MANY_REQUESTS,
                f"the limit is {most} {kind} per hour. Try again in {counted(minutes, 'minute')}.",
            )


class Choice(NamedTuple):
    name: str
    note: str | None = None
    """Why the bot does not have the name that its files suggest, for the entrant."""


def is_general(name: str) -> bool:
    """Return whether a name could be anybody's, as `bot`, `MyBot_v2` and `python-1` could."""
    return re.fullmatch(rf"(?:{_GENERAL_WORDS}|[\d._-])+", plain_letters(name)) is not None


def choose_name(
    suggested: str,
    source: str,
    owner: str,
    own: Sequence[Submitted],
    bots_per_owner: int,
    is_taken: Callable[[str], bool],
) -> Choice:
    """Return the name under which to enter an upload whose form gives none.

    `suggested` is its bot.toml's name, or else `source`, which is its file's. `own` are the
    owner's bots, withdrawn or not. `is_taken` says whether a name is another's, or reserved.
    """
    present = [bot for bot in own if not bot.withdrawn]
    has_room = len(present) < bots_per_owner
    if any(fold(bot.entry.name) == fold(suggested) for bot in (own if has_room else present)):
        return Choice(suggested)
    is_distinctive = not is_general(suggested) and not is_taken(suggested)
    if is_distinctive and has_room:
        return Choice(suggested)
    if len(present) > 1:
        from_this_file = [bot for bot in present if fold(bot.source) == fold(source)]
        if len(from_this_file) == 1:
            return _new_version_of(from_this_file[0])
        if is_distinctive:
            return Choice(suggested)  # It is then refused as one bot too many.
        raise RefusalError(
            HTTPStatus.FORBIDDEN,
            f"you have {', '.join(bot.entry.name for bot in present)}, and the name "
            f"{quoted(suggested)} does not say which this is. Upload it with a name.",
        )
    if own:
        return _new_version_of(max(present or own, key=lambda bot: bot.submitted_at))
    name = _free_name(name_from_file(owner), is_taken)
    cause = "is too common" if is_general(suggested) else "is taken"
    note = f"It is named after its owner, since the name {quoted(suggested)} {cause}."
    return Choice(name, None if name == suggested else note)


def _new_version_of(bot: Submitted) -> Choice:
    name = bot.entry.name
    return Choice(name, f"It came with no name, and is taken as your bot {name}.")


def _free_name(wanted: str, is_taken: Callable[[str], bool]) -> str:
    endings = chain([""], (f"-{number}" for number in count(2)))
    names = (wanted[: MAX_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if not is_taken(name))
