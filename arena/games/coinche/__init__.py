"""Coinche, a race to a target, with an auction for trumps and eight tricks per deal."""

from arena.engine.game import Game, ImportedOnUse, Option, rule_sheet_beside
from arena.games.coinche.cards import ORDERS, PACK

GAME = Game(
    name="coinche",
    title="Coinche",
    rules=1,
    rule_sheet=rule_sheet_beside(__file__),
    sides=((0, 2), (1, 3)),
    pack=PACK,
    hand_size=8,
    card_order=ORDERS.__getitem__,
    new_deal=ImportedOnUse(f"{__name__}.deal:CoincheDeal"),
    forfeit_score=-1,
    phases=("auction", "play"),
    options={
        "target": Option("the total that ends a board", range(1, 10_001), default=2000),
        "deals": Option("a fixed number of deals per board", range(1, 101), replaces="target"),
    },
    options_for_points={"deals": 4},  # So that both tables play every deal.
    default_boards=10,
    house_bot="heuristic",
    scale=ImportedOnUse(f"{__name__}.extras:scale"),
    encoding=ImportedOnUse(f"{__name__}.extras:encoding"),
    sampler=ImportedOnUse(f"{__name__}.sampling:CoincheSampler"),
)
