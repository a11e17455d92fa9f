"""Cego, a tarot game for four individuals, with a blind to bid for."""

from arena.engine.game import Game, ImportedOnUse, Option, rule_sheet_beside
from arena.games.cego.cards import HAND_SIZE, ORDER, PACK

GAME = Game(
    name="cego",
    title="Cego",
    rules=1,
    rule_sheet=rule_sheet_beside(__file__),
    sides=((0,), (1,), (2,), (3,)),
    pack=PACK,
    hand_size=HAND_SIZE,
    card_order=lambda trump: ORDER,
    new_deal=ImportedOnUse(f"{__name__}.deal:CegoDeal"),
    forfeit_score=lambda options: -60 * options["deals"],
    scores_below_forfeit=True,  # One lost contract can cost more than a whole forfeit.
    phases=("auction", "exchange", "play"),
    options={"deals": Option("the number of deals per board", range(1, 101), default=4)},
    default_boards=20,
    stock_name="cego",
    has_blind=True,
    house_bot="heuristic",
    scale=ImportedOnUse(f"{__name__}.extras:scale"),
    encoding=ImportedOnUse(f"{__name__}.extras:encoding"),
    faces=ImportedOnUse(f"{__name__}.extras:faces"),
    sampler=ImportedOnUse(f"{__name__}.sampling:CegoSampler"),
)
