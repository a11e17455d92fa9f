"""The board that stands for each tie of a knockout."""

from collections import defaultdict
from collections.abc import Iterable

from arena.analysis.boards import StoredBoard
from arena.rating.totals import Figures, outcomes_of
from arena.records.match import MatchResult
from arena.records.settings import HOUSE, Fixture
from arena.records.standings import Bracket
from arena.store.results import Results

DecidingBoards = dict[tuple[str | None, str | None], StoredBoard]
"""By the bots of each tie that has one."""


def deciding_boards(results: Results, bracket: Bracket) -> DecidingBoards:
    """Return a board for each tie that was won at the table, unless its matches are damaged."""
    between: defaultdict[frozenset[str | None], list[Fixture]] = defaultdict(list)
    for fixture in results.schedule():
        between[frozenset(fixture.bots) - {HOUSE}].append(fixture)
    boards, barred = {}, {each.bot for each in results.disqualified()}
    for tie in (tie for stage in bracket.in_order() for tie in stage.ties):
        if tie.winner and tie.by in ("boards", "further boards") and barred.isdisjoint(tie.bots):
            fixtures = between[frozenset(tie.bots)]
            last = max((each.round for each in fixtures), default=0)
            matches = (results.readable_match(each) for each in fixtures if each.round == last)
            if board := _best_board(results, filter(None, matches), tie.winner):
                boards[tie.bots] = board
    return boards


def _best_board(
    results: Results, matches: Iterable[MatchResult], winner: str
) -> StoredBoard | None:
    wins = sorted((_Win(results, match, winner) for match in matches), key=lambda win: -win.lead())
    return next((win.board() for win in wins if results.is_intact(win.match.fixture.id)), None)


class _Win:
    """A match as the winner of its tie saw it."""

    def __init__(self, results: Results, match: MatchResult, winner: str) -> None:
        self.match = match
        self._results = results
        self._own = match.fixture.bots.index(winner)
        self._outcomes = outcomes_of(match, results.tournament.game(match.fixture.game))

    def lead(self) -> float:
        """Return its wins less its losses, as a share of all that was compared."""
        gaps = [self._gap(each) for board in self._outcomes for each in board.observations]
        return sum((gap > 0) - (gap < 0) for gap in gaps) / len(gaps)

    def board(self) -> StoredBoard:
        """Return the board on which it gained most, at the table where it scored most."""
        gains = [self._gap(board.scores) for board in self._outcomes]
        number = gains.index(max(gains))
        scores = [each.scores[number][each.seating.index(self._own)] for each in self.match.tables]
        return StoredBoard(self._results, self.match, scores.index(max(scores)), number)

    def _gap(self, figures: Figures) -> float:
        return figures[self._own] - figures[1 - self._own]
