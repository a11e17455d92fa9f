"""Entering a bot in a home: snapshot, build, check, and only then the roster."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.bots.bot_ref import BotRef, default_name, with_version
from arena.bots.bot_store import Snapshot
from arena.bots.manifest import how_to_name
from arena.bots.names import short_name_from, valid_name
from arena.bundled import bundled_bots
from arena.errors import BotNameError, InputError
from arena.execution.runtime import Runtime
from arena.records.settings import HOUSE, Conditions, Entry
from arena.store.roster import Roster, Submitted
from arena.store.versions import CheckTime, keep_check_times
from arena.submission.attempts import Checked
from arena.submission.lookup import submitted_bot, version_meant
from arena.submission.setups import check_entry, keep_setup, lacks_packages, repaired
from arena.text import fold, plain_letters, quoted


class Accepted(NamedTuple):
    entry: Entry
    is_new_version: bool
    earlier: Submitted | None
    checked: Checked
    notes: tuple[str, ...]
    """What was unpacked or left out of its snapshot."""


class EntryHooks:
    """A caller's say in one bot's entry. By default, any bot enters under the name it suggests."""

    note = ""
    """What the owner says of the version."""

    def name(self, suggested: str, source: str) -> str:
        """Return the name of a bot that was given none. `source` is made from its file's."""
        return suggested

    def admit(self, entry: Entry) -> None:
        """Raise to refuse the bot. This is asked before its check, and again as it is entered."""

    def record(self, accepted: Accepted) -> None:
        """Store what must be stored with the entry or not at all, inside its transaction."""


class Submitter:
    """The entries of one command, no two of which may share a name."""

    def __init__(
        self, runtime: Runtime, conditions: Conditions, paths: Sequence[Path], is_for_contest: bool
    ) -> None:
        """If it `is_for_contest`, no bot that plays there gives way to one that cannot."""
        self._is_for_contest = is_for_contest
        self._batch = {fold(default_name(path)) for path in paths} if len(paths) > 1 else set()
        self._runtime = runtime
        self._conditions = conditions
        self._roster = Roster(runtime.database)
        self._accepted: dict[str, Path] = {}

    def submit(
        self,
        path: Path,
        name: str | None,
        owner: str,
        hooks: EntryHooks | None = None,
        snapshot: Snapshot | None = None,
    ) -> Accepted:
        """Snapshot, build and check a bot, and enter it. Beside a `snapshot`, `path` is a name."""
        hooks = hooks or EntryHooks()
        version, manifest, notes = snapshot or self._runtime.bot_store.take(path)
        source = default_name(path)
        suggested = self._roster.present_name(manifest.name or source, owner)
        name = valid_name(name or hooks.name(suggested, source))
        hooks.admit(Entry(name, owner, version, manifest.games))
        if is_reserved(name):
            raise BotNameError(
                f"the name {quoted(name)} is reserved.", hint="Choose another with --name."
            )
        if other := self._accepted.get(fold(name)):
            raise InputError(
                f"{quoted(str(other))} is also named {quoted(name)}.",
                hint="Submit this one alone, with --name.",
            )
        self._roster.require_free(name, owner)
        known = self._roster.find(name)
        # In a class's batch all have one owner, so a copied bot.toml could take another's place.
        is_taken = fold(name) in self._batch or (known and fold(known.source) != fold(source))
        if self._batch and fold(name) != fold(source) and is_taken:
            raise InputError(
                f"its bot.toml claims the name {quoted(name)}, which is another entry's.",
                hint="Submit this one alone, with --name.",
            )
        if known:
            name = known.entry.name  # Its results are under the first spelling.
        entry = Entry(name, self._roster.spelling_of(owner), version, manifest.games)
        accepted = self._enter(entry, source, known, notes, hooks)
        self._accepted[fold(name)] = path
        return accepted

    def submit_again(self, ref: BotRef, owner: str) -> Accepted:
        """Check the version that `NAME@VERSION` names, and make it its bot's latest."""
        known = submitted_bot(ref.name, self._roster)
        name = known.entry.name
        if owner:
            self._roster.require_free(name, owner)
        if other := self._accepted.get(fold(name)):
            raise InputError(f"{quoted(str(other))} is also a version of {name}. Give only one.")
        versions = {entry.version: entry for entry, _ in self._roster.history(name)}
        entry = versions[version_meant(name, ref.prefix or "", versions)]
        accepted = self._enter(entry, with_version(name, entry.version), known, (), EntryHooks())
        self._accepted[fold(name)] = ref.path
        return accepted

    def _enter(
        self,
        entry: Entry,
        source: str,
        known: Submitted | None,
        notes: tuple[str, ...],
        hooks: EntryHooks,
    ) -> Accepted:
        is_playing = known and not known.withdrawn and plays_any(known.entry, self._conditions)
        if is_playing and self._is_for_contest:
            require_a_game(entry, self._conditions)
        entry, checked = self._checked(entry, notes)
        keep_setup(entry.version, checked.setup, self._runtime)

        def as_it_is_entered() -> None:
            hooks.admit(entry)
            latest = self._roster.find(entry.name)
            is_new_version = latest is None or latest.entry.version != entry.version
            keep_check_times(self._runtime.database, entry.version, _times_in(checked))
            hooks.record(Accepted(entry, is_new_version, known, checked, notes))

        is_new_version = self._roster.add(entry, source, as_it_is_entered, hooks.note)
        return Accepted(entry, is_new_version, known, checked, notes)

    def _checked(self, entry: Entry, notes: Sequence[str]) -> tuple[Entry, Checked]:
        terms = (self._runtime, self._conditions)
        if lacks_packages(entry, *terms) and (with_packages := repaired(entry, *terms)):
            return with_packages
        return entry, check_entry(entry, *terms, notes)


def _times_in(checked: Checked) -> Iterator[CheckTime]:
    for passed in checked.checks:
        seconds = passed.later_mean_seconds or passed.mean_seconds
        yield CheckTime(passed.game, seconds, passed.slowest_start_seconds)


def plays_any(entry: Entry, conditions: Conditions) -> bool:
    return not conditions.games or any(game in conditions.games for game in entry.games)


def require_a_game(entry: Entry, conditions: Conditions) -> None:
    if not plays_any(entry, conditions):
        raise InputError(
            f"it plays {', '.join(entry.games)}, and so none of this tournament's games. "
            + how_to_name(conditions.games)
        )


def is_reserved(name: str) -> bool:
    return fold(name) in (*bundled_bots(), HOUSE)


def names_after(team: str) -> tuple[str, str]:
    """Return the name for a team's bot, and a longer one for when that is reserved or taken."""
    plain = short_name_from(team)
    return plain, f"{plain}-{hashlib.sha256(plain_letters(team).encode()).hexdigest()[:6]}"
