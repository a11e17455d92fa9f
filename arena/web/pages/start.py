"""This module renders the page that takes an entrant from nothing to a ranked bot."""

import shutil
from collections.abc import Mapping
from typing import NamedTuple

from arena.bots import intake
from arena.bots.starters import STARTERS
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.engine.options import in_force
from arena.errors import UnavailableGameError
from arena.games.registry import OWN_PACKAGE
from arena.protocol.requests import RequestBuilder
from arena.protocol.wire import line_of
from arena.records.games import GameInfo
from arena.records.packages import PackageRules
from arena.records.settings import Conditions, Limits, Settings
from arena.referee.bank import Bank
from arena.sandbox import limits as sandbox_limits
from arena.store.terms import Terms
from arena.web.pages import start_downloads, start_manual, upload_limits
from arena.web.pages.rendering import Masthead, render

_EXAMPLE_DEALS = KeyedRandom(b"example")
_TYPESCRIPT_COMPILERS = ({"typescript", "@types/node"}, {"esbuild"})


class _ListedGame(NamedTuple):
    info: GameInfo
    house_rules: list[tuple[str, str]]
    """Each is as the file has it, with its meaning."""
    first_lines: str
    """This is empty if the game is no longer installed."""


def start_page(masthead: Masthead, settings: Settings, terms: Terms) -> str:
    """Return start.html, which needs no results and shows neither the seed nor the bots."""
    conditions = _conditions(masthead, settings)
    starters = [each for each in STARTERS.values() if not each.missing_tool()]
    return render(
        "start.html",
        "start.html",
        masthead._replace(terms=terms),
        games=[_listed(info, settings.limits) for info in masthead.games.values()],
        boards=settings.boards,
        rate_by=settings.rate_by,
        baselines=settings.baselines,
        limits=settings.limits,
        packages=settings.packages,
        terms=terms,
        starters={start_downloads.starter_address(each): each for each in starters},
        absent=[each.title for each in STARTERS.values() if each not in starters],
        has_typescript=STARTERS["javascript"] in starters and _has_typescript(settings.packages),
        games_to_name=start_downloads.games_to_name(conditions),
        contest_address=start_downloads.CONTEST_FILE,
        contest_file=start_downloads.contest_file(conditions),
        own_package=OWN_PACKAGE,
        uploads=upload_limits,
        intake=intake,
        sandbox=sandbox_limits,
        protocol=start_manual.protocol_html(),
        sdk=start_manual.sdk_html(),
    )


def starter_files(masthead: Masthead, settings: Settings) -> Mapping[str, bytes]:
    """Return the content of each file that the start page offers, by its address."""
    return start_downloads.downloads(_conditions(masthead, settings))


def _conditions(masthead: Masthead, settings: Settings) -> Conditions:
    """Return the contest's conditions, with the games whose rule sheets the site has."""
    rules = {name: game.house_rules for name, game in masthead.games.items() if game.house_rules}
    return Conditions(settings.limits, rules, tuple(masthead.games), settings.packages)


def _listed(info: GameInfo, limits: Limits) -> _ListedGame:
    rules = in_force(info.house_rules)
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
    builder = RequestBuilder(board.deal.turn)
    average = limits.average_seconds or None
    hello = builder.hello(game, limits.move_seconds, limits.memory_mb, average)
    builder.follow(board)
    act = builder.act(Bank(limits).open_decision(0, 1)[0] if average else None)
    reply = {"id": act["id"], "action": board.deal.legal[0]}
    talk = zip("><><", (hello, {"type": "ready"}, act, reply), strict=True)
    return "".join(f"{mark} {line_of(message).decode()}" for mark, message in talk)


def _has_typescript(packages: PackageRules) -> bool:
    """Return whether a bot can get TypeScript's compiler, which comes as npm packages."""
    allowed = packages.allow
    is_allowed = allowed is None or any(each <= set(allowed) for each in _TYPESCRIPT_COMPILERS)
    return is_allowed and shutil.which("npm") is not None
