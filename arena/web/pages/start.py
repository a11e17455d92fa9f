"""The page that takes an entrant from nothing to a ranked bot, and the files that it offers."""

import json
from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from arena.bots import intake
from arena.bots.manifest import games_line
from arena.bots.starters import STARTERS, files_of_starter
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.engine.options import spelled_rules
from arena.errors import UnavailableGameError
from arena.games import DEFAULT_GAMES
from arena.languages import missing_tool
from arena.languages.javascript import TYPESCRIPT, typescript_works
from arena.languages.language import Language
from arena.protocol.requests import RequestBuilder
from arena.protocol.wire import line_of
from arena.records.games import GameInfo
from arena.records.settings import Conditions, Limits, Settings
from arena.referee.bank import Bank
from arena.reports.glossary import GLOSSARY
from arena.sandbox.limits import MAX_THREADS, SCRATCH_MB
from arena.web.pages import kit, manual
from arena.web.pages.rendering import Masthead, render

_CONTEST_FILE = "starters/contest.toml"

_EXAMPLE_DEALS = KeyedRandom(b"example")


class _ListedGame(NamedTuple):
    info: GameInfo
    house_rules: list[tuple[str, str]]
    """Each rule as the file has it, with its meaning."""
    first_lines: str
    """The start of a bot's conversation, or nothing if the game is no longer installed."""


def start_page(masthead: Masthead, settings: Settings, takes_uploads: bool = True) -> str:
    """Return start.html, which needs no results and shows neither the seed nor the bots."""
    conditions = _conditions(masthead, settings)
    is_over = masthead.is_closed or masthead.terms.frozen_at
    starters = [each for each in STARTERS.values() if not missing_tool(each)]
    working = [*starters, TYPESCRIPT] if typescript_works(settings.packages) else starters
    return render(
        "start.html",
        "start.html",
        masthead,
        games=[_listed(info, settings.limits) for info in masthead.games.values()],
        glossary=GLOSSARY,
        boards=settings.boards,
        rate_by=settings.rate_by,
        baselines=settings.baselines,
        limits=settings.limits,
        packages=settings.packages,
        terms=masthead.terms,
        starters={_starter_address(each): each for each in starters},
        absent=[each.title for each in STARTERS.values() if each not in starters],
        working=[each.title for each in working],
        games_to_name=_games_to_name(conditions),
        games_line=games_line(conditions.games),
        contest_address=_CONTEST_FILE,
        contest_file=_contest_file(conditions),
        takes_uploads=takes_uploads and masthead.is_live and not is_over,
        wheels=[kit.wheel_name(each) for each in kit.packages_for(masthead.games)],
        max_unpacked_mb=intake.MAX_MB,
        max_files=intake.MAX_FILES,
        max_threads=MAX_THREADS,
        scratch_mb=SCRATCH_MB,
        protocol=manual.protocol_html(),
        sdk=manual.sdk_html(),
    )


def starter_files(masthead: Masthead, settings: Settings) -> Mapping[str, bytes]:
    """Return the content of each file that the start page offers, by its address."""
    conditions = _conditions(masthead, settings)
    games = _games_to_name(conditions)
    zips = {
        _starter_address(each): kit.zipped(files_of_starter(each, games))
        for each in STARTERS.values()
    }
    wheels = {
        f"starters/{kit.wheel_name(package)}": kit.wheel_of(package, conditions.games)
        for package in kit.packages_for(conditions.games)
    }
    return {**zips, **wheels, _CONTEST_FILE: _contest_file(conditions).encode()}


def _conditions(masthead: Masthead, settings: Settings) -> Conditions:
    """Return the contest's conditions, with the games whose rule sheets the site has."""
    rules = {name: game.house_rules for name, game in masthead.games.items() if game.house_rules}
    return Conditions(settings.limits, rules, tuple(masthead.games), settings.packages)


def _listed(info: GameInfo, limits: Limits) -> _ListedGame:
    rules = spelled_rules(info.house_rules)
    try:
        game = info.load()
    except UnavailableGameError:
        return _ListedGame(info, [(rule, "") for rule in rules], "")
    meanings = (game.options[key].meaning for key in info.house_rules)
    return _ListedGame(info, list(zip(rules, meanings, strict=True)), _first_lines(game, limits))


def _first_lines(game: Game, limits: Limits) -> str:
    """Return the talk with the first seat to decide, on a deal that no tournament has."""
    board = _EXAMPLE_DEALS.board(game, 0)
    if not board.next_decision():
        return ""
    builder = RequestBuilder(board.deal.asked_seat)
    average = limits.average_seconds or None
    hello = builder.hello(game, limits.move_seconds, limits.memory_mb, average)
    builder.follow(board)
    act = builder.act(Bank(limits).open_decision(0, 1)[0] if average else None)
    reply = {"id": act["id"], "action": board.deal.legal[0]}
    talk = zip("><><", (hello, {"type": "ready"}, act, reply), strict=True)
    return "".join(f"{mark} {line_of(message).decode()}" for mark, message in talk)


def _starter_address(language: Language) -> str:
    return f"starters/{language.name}.zip"


def _games_to_name(conditions: Conditions) -> tuple[str, ...]:
    """Return the games that a bot must name, or none if it enters them all by default."""
    return () if set(conditions.games) <= set(DEFAULT_GAMES) else conditions.games


def _contest_file(conditions: Conditions) -> str:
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
