"""Cöch, a game with two suits, every card twice, no trumps and no auction."""

from arena.engine.game import Game, ImportedOnUse, rule_sheet_beside
from arena.games.coch.cards import ORDER, PACK

GAME = Game(
    name="coch",
    title="Cöch",
    rules=1,
    rule_sheet=rule_sheet_beside(__file__),
    sides=((0, 2), (1, 3)),
    pack=PACK,
    hand_size=10,
    card_order=lambda trump: ORDER,
    new_deal=ImportedOnUse(f"{__name__}.deal:CochDeal"),
    forfeit_score=-1,
    default_boards=100,
    house_bot="heuristic",
    scale=ImportedOnUse(f"{__name__}.extras:scale"),
    encoding=ImportedOnUse(f"{__name__}.extras:encoding"),
    faces=ImportedOnUse(f"{__name__}.extras:faces"),
    sampler=ImportedOnUse("arena.engine.hand_sampler:HandSampler"),
)
