"""This module writes a board's position as text, with every card face up."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from arena.engine.board import Board
from arena.engine.cards import Play
from arena.engine.faces import CardText


def rendered(board: Board, agents: Sequence[str]) -> str:
    deal, game, text = board.deal, board.game, CardText(board.game)

    def cards(pile: Iterable[str]) -> str:
        return text.readable(" ".join(pile))

    def moves(plays: Iterable[Play]) -> str:
        return ", ".join(f"{agents[seat]} {text.readable(action)}" for seat, action in plays)

    def numbers(points: Iterable[float] | None) -> str:
        return " ".join(f"{each:g}" for each in points or ())

    facts = text.facts_and_contract(deal, agents)
    if aside := deal.aside():
        facts.append((aside.title, cards(aside.cards)))
    if deal.tricks:
        plays, winner = deal.tricks[-1]
        facts.append(("Last trick", f"{moves(plays)}; won by {agents[winner]}"))
    else:
        calls = takewhile(lambda move: move[1] not in game.pack.positions, board.moves)
        facts.append(("Moves", moves(calls)))
    facts += [
        ("Trick", moves(deal.trick)),
        ("Shown", cards(deal.shown)),
        ("Totals", numbers(board.totals)),
        ("Rewards", numbers(board.scores)),
    ]
    turn = deal.turn if board.scores is None else None
    stage = "over" if turn is None else f"{deal.phase}, {agents[turn]} to move"
    return "\n".join(
        [
            f"{game.title}, deal {deal.number}, dealt by {agents[deal.dealer]}: {stage}",
            *(
                f"{'>' if seat == turn else ' '} {agents[seat]}: {cards(hand)}".rstrip()
                for seat, hand in enumerate(deal.hands)
            ),
            *(f"  {label}: {value}" for label, value in facts if value),
        ]
    )
