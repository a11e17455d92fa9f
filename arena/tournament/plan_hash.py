"""The hash of the plan that an organiser publishes, as docs/storage.md defines it."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import to_builtins
from msgspec.structs import replace

from arena.records.games import GameInfo
from arena.records.settings import Entry, Fixture, Settings, Tournament
from arena.tournament.formats import format_of


def plan_hash(
    secret_hash: str,
    settings: Settings,
    entries: Sequence[Entry],
    matches: Iterable[Fixture],
    stated_games: Sequence[GameInfo],
    house_bots: Mapping[str, str],
) -> str:
    """Return a plan's hash. It covers the schedule, unless that grows during play."""
    its_format = format_of(settings)
    plan: dict[str, object] = {
        "secret_hash": secret_hash,
        "settings": as_published(its_format.as_hashed(settings)),
        "bots": entries,
    }
    if its_format.is_open_ended:
        plan["house"] = house_bots
    else:
        rated = filter(settings.is_rated, matches)
        plan["matches"] = [(m.id, m.game, m.round, m.bots, m.versions) for m in rated]
    if stated_games:
        plan["games"] = {game.name: game.rules for game in stated_games}
    text = json.dumps(to_builtins(plan), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def hash_of(tournament: Tournament, schedule: Iterable[Fixture]) -> str:
    return plan_hash(
        tournament.secret_hash,
        tournament.settings,
        tournament.entries,
        schedule,
        tournament.stated_games(),
        stated_house_bots(tournament),
    )


def stated_house_bots(tournament: Tournament) -> dict[str, str]:
    """Return each game's house bot's version, where no published schedule would fix it."""
    games = tournament.settings.games if format_of(tournament.settings).is_open_ended else ()
    return {game: house.version for game in games if (house := tournament.pins.house_bot(game))}


def as_published(settings: Settings) -> Settings:
    """Return the settings without those of games that are no longer played."""
    boards = {game: settings.boards[game] for game in settings.games}
    rules = {game: settings.rules[game] for game in settings.games if game in settings.rules}
    return replace(settings, boards=boards, rules=rules)


def change_of_plan(before: Tournament, now: Tournament) -> str:
    """Return a sentence that says how a plan differs from the last run's."""
    grown, shrunk = list(_additions(before, now)), list(_losses(before, now))
    how = f" ({'; '.join(grown + shrunk)})" if grown or shrunk else ""
    verb = "grown" if grown and not shrunk else "changed"
    return f"The tournament's plan has {verb} since the last run{how}."


def _additions(before: Tournament, now: Tournament) -> Iterator[str]:
    if "timed" in _changed_keys(before, now) and format_of(now.settings).stops_by_clock(
        now.settings
    ):
        yield "a time budget"
    if now.settings.rounds > before.settings.rounds and not format_of(now.settings).is_open_ended:
        yield f"{now.settings.rounds} rounds, from {before.settings.rounds}"
    if added := _names(now) - _names(before):
        yield f"added: {', '.join(sorted(added))}"


def _losses(before: Tournament, now: Tournament) -> Iterator[str]:
    changed = _changed_keys(before, now)
    yield from (f"`{key}`" for key in changed if key != "timed")
    if now.settings.rounds < before.settings.rounds and "settle" not in changed:
        yield f"rounds cut from {before.settings.rounds} to {now.settings.rounds}"
    if lost := _names(before) - _names(now):
        yield f"left out: {', '.join(sorted(lost))}"
    known = {(entry.name, entry.version) for entry in before.entries}
    new = {entry.name for entry in now.entries if (entry.name, entry.version) not in known}
    if replaced := new & _names(before):
        yield f"a new version of: {', '.join(sorted(replaced))}"


def _changed_keys(before: Tournament, now: Tournament) -> list[str]:
    keys = ("timed", "settle", "margin", "baselines", "packages", "ladder", "top")
    return [key for key in keys if getattr(now.settings, key) != getattr(before.settings, key)]


def _names(tournament: Tournament) -> set[str]:
    return {*tournament.settings.games, *(entry.name for entry in tournament.entries)}
