"""Cöch has two suits, every card twice, no trumps and no auction."""

from arena.engine.game import Game, imported_on_use, rule_sheet_beside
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
    new_deal=imported_on_use(f"{__name__}.deal:CochDeal"),
    forfeit_score=-1,
    default_boards=100,
    house_bot="heuristic",
    scale=imported_on_use(f"{__name__}.extras:scale"),
    encoding=imported_on_use(f"{__name__}.extras:encoding"),
    faces=imported_on_use(f"{__name__}.extras:faces"),
    sampler=imported_on_use("arena.engine.hand_sampler:HandSampler"),
)
