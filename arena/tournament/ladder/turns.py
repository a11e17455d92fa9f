"""This module decides whose match is next, so that owners share the workers' time fairly."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from arena.records.settings import Entry
from arena.text import plain_letters
from arena.tournament.ladder.field import Field

HALF_LIFE_SECONDS = 600
# An owner goes first only while it has lately had less than this much of a worker's time.
SECONDS_FOR_FIRST_BOARDS = 300
SECONDS_WHILE_PROVISIONAL = 120


class Precedence(IntEnum):
    FIRST_BOARDS = 0
    UNRANKED = 1
    """Its matches stopped counting when its opponents were replaced."""
    PROVISIONAL = 2
    NONE = 3


class Turn(NamedTuple):
    precedence: Precedence
    account: str
    bot: str
    field: Field


class Usage:
    """Usage is the workers' time that each account has had lately. Older time counts for less."""

    def __init__(self) -> None:
        self._seconds: dict[str, tuple[float, float]] = {}

    def of(self, account: str, now: float) -> float:
        seconds, then = self._seconds.get(account, (0, now))
        return float(seconds * 0.5 ** ((now - then) / HALF_LIFE_SECONDS))

    def add(self, account: str, seconds: float, now: float) -> None:
        self._seconds[account] = (self.of(account, now) + seconds, now)


def account_of(entry: Entry) -> str:
    """Return who pays for a bot's matches: its owner, or the bot itself if it has none."""
    return f"owner {plain_letters(entry.owner)}" if entry.owner else f"bot {entry.name}"


def next_turn(
    fields: Iterable[Field], accounts: Mapping[str, str], used: Mapping[str, float]
) -> Turn | None:
    """Return the bot and game to play next, or None if there is nothing to learn.

    `accounts` are by bot, and the seconds `used` are by account.
    """
    best: tuple[tuple[Precedence, float, int], Turn] | None = None
    for field in fields:
        for bot in field.bots:
            if not (need := field.need(bot)):
                continue
            seconds = used[accounts[bot]]
            precedence = Precedence.NONE
            if field.is_unranked(bot) and seconds < SECONDS_FOR_FIRST_BOARDS:
                precedence = Precedence.FIRST_BOARDS if field.is_new(bot) else Precedence.UNRANKED
            elif field.is_provisional(bot) and seconds < SECONDS_WHILE_PROVISIONAL:
                precedence = Precedence.PROVISIONAL
            place = (precedence, (seconds + 1) / need, field.matches[bot])
            if best is None or place < best[0]:
                best = place, Turn(precedence, accounts[bot], bot, field)
    return best[1] if best else None
