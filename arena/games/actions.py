"""All that can be said in each game, in a fixed order. Trained policies depend on that order."""

from typing import NamedTuple

from arena.engine.game import Game
from arena.games.cego import CEGO
from arena.games.cego.contracts import CONTRACTS
from arena.games.coch import COCH
from arena.games.coinche import COINCHE
from arena.games.coinche.cards import SUITS


class Vocabulary(NamedTuple):
    cards: tuple[str, ...]
    """Twins are listed once."""
    auction: tuple[str, ...] = ()
    exchange: tuple[str, ...] = ()
    contract_terms: tuple[tuple[str, object], ...] = ()
    """Each key of a contract but `seat`, with each value that it can have."""
    announcements: tuple[str, ...] = ()

    @property
    def actions(self) -> tuple[str, ...]:
        return (*self.cards, *self.auction, *self.exchange)


def _cards(game: Game) -> tuple[str, ...]:
    return tuple(dict.fromkeys(game.pack.cards))


_LEVELS = range(80, 170, 10)

VOCABULARIES = {
    COCH.name: Vocabulary(_cards(COCH)),
    COINCHE.name: Vocabulary(
        _cards(COINCHE),
        auction=(
            *("pass", "decline", "coinche", "surcoinche"),
            *(f"bid {level} {suit}" for level in _LEVELS for suit in SUITS),
            *(f"slam {suit}" for suit in SUITS),
        ),
        contract_terms=(
            *(("bid", level) for level in (*_LEVELS, "slam")),
            *(("trump", suit) for suit in SUITS),
            *(("multiplier", multiplier) for multiplier in (1, 2, 4)),
        ),
        announcements=("belote", "rebelote"),
    ),
    CEGO.name: Vocabulary(
        _cards(CEGO),
        auction=("pass", "hold", "stay", *CONTRACTS),
        exchange=tuple(f"{verb} {card}" for verb in ("keep", "discard") for card in _cards(CEGO)),
        contract_terms=(
            *(("name", name) for name in CONTRACTS),
            *(("against_solo", against) for against in (False, True)),
        ),
    ),
}
