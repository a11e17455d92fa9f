"""Schnapsen, a game for two, with a stock, a face-up trump and marriages."""

from pathlib import Path

from arena.engine import CardOrder, Encoding, Game, Option
from arena_schnapsen.cards import HAND_SIZE, PACK, SUITS, VALUES
from arena_schnapsen.deal import MOST_GAME_POINTS, SchnapsenDeal

GAME = Game(
    name="schnapsen",
    title="Schnapsen",
    rules=1,
    rule_sheet=Path(__file__).with_name("rules.md").read_text("utf-8"),
    sides=((0,), (1,)),
    pack=PACK,
    hand_size=HAND_SIZE,
    card_order=lambda trump: CardOrder(trump, strength=VALUES, value=VALUES),
    new_deal=SchnapsenDeal,
    forfeit_score=lambda options: -(options["target"] - 1 + MOST_GAME_POINTS),
    options={"target": Option("the game points that end a board", range(1, 22), default=1)},
    default_boards=100,
    encoding=lambda: Encoding(
        calls=("exchange", *(f"marriage {suit}" for suit in SUITS)),
        card_blocks={
            "shown": lambda view: view.shown,
            "trumps": lambda view: [card for card in PACK.cards if card[-1] == view.trump],
        },
    ),
)
