"""This module finds a tournament's games that cannot be refereed here, and shows their records."""

from collections.abc import Iterator, Sequence

from arena.errors import UnavailableGameError
from arena.records.match import BoardRecord
from arena.records.settings import Tournament
from arena.text import printable


def unavailable_games(tournament: Tournament) -> dict[str, str]:
    """Return, by game, why its installed code cannot referee this tournament's boards."""
    causes = {}
    for name in tournament.settings.games:
        try:
            tournament.game(name).load()
        except UnavailableGameError as error:
            causes[name] = str(error)
    return causes


def as_recorded(
    record: BoardRecord, names: Sequence[str], is_public: bool = False
) -> Iterator[str]:
    """Yield a board's cards, moves and results as they are stored, which takes no rules.

    A public account leaves out the detail of each fault, which may quote the bot.
    """
    for number, deal in enumerate(record.deals):
        yield f"\nDeal {number}, dealt by {names[deal.dealer]}"
        piles = [*zip(names, deal.hands, strict=True), ("undealt", deal.blind + deal.stock)]
        yield from (printable(f"  {name}: {' '.join(cards)}") for name, cards in piles if cards)
        yield printable(f"  moves: {', '.join(f'{seat}: {action}' for seat, action in deal.moves)}")
        yield f"  points: {' '.join(f'{each:g}' for each in deal.points)}"
    yield ""
    for fault in record.faults:
        place = f"deal {fault.deal}, move {fault.move}"
        detail = "" if is_public else f": it {fault.detail}"
        yield f"Fault ({fault.kind}) by {names[fault.seat]} at {place}{detail}."
    yield f"Scores: {' '.join(f'{score:g}' for score in record.scores)}"
