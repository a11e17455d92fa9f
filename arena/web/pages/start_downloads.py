"""This module makes the files that the start page offers: the starters and the contest's file."""

import io
import json
import zipfile
from collections.abc import Mapping

import msgspec

from arena.bots.starters import STARTERS, Starter
from arena.games import DEFAULT_GAMES
from arena.records.settings import Conditions

CONTEST_FILE = "starters/contest.toml"

_PLAIN_FILE_MODE = 0o100644


def starter_address(starter: Starter) -> str:
    return f"starters/{starter.language}.zip"


def games_to_name(conditions: Conditions) -> tuple[str, ...]:
    """Return the games that a bot.toml must name, or none if a bot enters them all without one."""
    return () if set(conditions.games) <= set(DEFAULT_GAMES) else conditions.games


def downloads(conditions: Conditions) -> dict[str, bytes]:
    games = games_to_name(conditions)
    zips = {starter_address(each): _zipped(each.files(games)) for each in STARTERS.values()}
    return {**zips, CONTEST_FILE: contest_file(conditions).encode()}


def contest_file(conditions: Conditions) -> str:
    """Return a tournament file with these conditions, which hold no seed and no bot."""
    allowed = conditions.packages.allow
    tables = {
        "limits": msgspec.to_builtins(conditions.limits),
        **{f"rules.{game}": rules for game, rules in conditions.rules.items()},
        "packages": {
            "allow": "any" if allowed is None else allowed or "none",
            "max_mb": conditions.packages.max_mb,
        },
    }
    sections = (f"\n[{name}]\n{_assignments(table)}" for name, table in tables.items())
    return _assignments({"games": conditions.games}) + "".join(sections)


def _assignments(table: Mapping[str, object]) -> str:
    # TOML spells these numbers, words and lists as JSON does.
    return "".join(f"{key} = {json.dumps(table[key], ensure_ascii=False)}\n" for key in table)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """Return a zip that holds no time of making, so the same files give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = _PLAIN_FILE_MODE << 16
            archive.writestr(member, content)
    return packed.getvalue()
