"""This module decides which bot an upload is, when its form gives no name."""

import re
from collections.abc import Callable, Sequence
from http import HTTPStatus
from itertools import chain, count
from typing import NamedTuple

from arena.bots.names import MAX_NAME, name_from_file
from arena.store.roster import Submitted
from arena.text import fold, plain_letters, quoted
from arena.web.server.admission import RefusalError

_GENERAL_WORDS = (
    "agent|app|archive|assignment|bot|code|copy|entry|file|final|fixed|homework|index|latest|main|"
    "my|new|old|our|player|program|project|run|solution|source|src|starter|submission|test|"
    "untitled|upload|version|v|"
    "c|cpp|go|java|javascript|js|node|py|python|rust|typescript"
)


class Choice(NamedTuple):
    name: str
    note: str | None = None
    """This tells the entrant why the bot does not have the name that its files suggest."""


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
    """Return the name under which to enter an upload.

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
    cause = "could be anybody's" if is_general(suggested) else "is taken"
    note = f"It is named after its owner, since the name {quoted(suggested)} {cause}."
    return Choice(name, None if name == suggested else note)


def _new_version_of(bot: Submitted) -> Choice:
    name = bot.entry.name
    return Choice(name, f"It came with no name, and is taken as your bot {name}.")


def _free_name(wanted: str, is_taken: Callable[[str], bool]) -> str:
    endings = chain([""], (f"-{number}" for number in count(2)))
    names = (wanted[: MAX_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if not is_taken(name))
