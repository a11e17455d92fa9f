"""The scoring of a deal of Cöch, whose only duty in play is to follow suit."""

from collections.abc import Iterator, Mapping

from arena.engine import Deal, ScoreLine
from arena.engine.cards import Points
from arena.engine.scoring import ends_after, side_ahead, win_or_lose
from arena.games.coch.cards import FIRST_COUNT, SECOND_COUNT

_ONE_DEAL = ends_after(1)


class CochDeal(Deal):
    winning_team: int | None = None
    _verdict = "The higher first count wins"

    def score(self) -> Iterator[ScoreLine]:
        counts = self._count(FIRST_COUNT)
        yield ScoreLine("First count", [each if each % 1 else int(each) for each in counts] * 2)
        if counts[0] == counts[1]:
            counts = self._count(SECOND_COUNT)
            second = "so is the second" if counts[0] == counts[1] else "the higher second wins"
            self._verdict = f"The first count is level, and {second}"
            yield ScoreLine(
                f"Second count: {counts[0]} to {{0}} and {{2}}; {counts[1]} to {{1}} and {{3}}"
            )
        self.winning_team = side_ahead(*counts)

    def board_score_lines(self, totals: Points) -> tuple[ScoreLine, ...]:
        return _ONE_DEAL, ScoreLine(self._verdict, win_or_lose(self.game.sides, self.winning_team))

    def public_state(self) -> Mapping[str, object]:
        return {"contract": None}

    def _count(self, value: Mapping[str, float]) -> list[float]:
        counts: list[float] = [0, 0]
        for plays, winner in self.tricks:
            for _, card in plays:
                counts[winner % 2] += value[card]
        return counts
