"""Each owner's mark under the tournament's `[marks]`, with the reason for it."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.contest.grades import Grade, Status
from arena.errors import InputError
from arena.records.settings import Tournament
from arena.text import counted, fold, listed, quoted
from arena.tournament.marks import Marks

_WHY_NONE = {
    Status.QUEUED: "The hand-in has not been checked yet.",
    Status.UNCLEAR: "It is not certain whether a hand-in is this team's.",
}
_WHY_ZERO = {
    Status.NOTHING: "Nothing was handed in.",
    Status.REFUSED: "What was handed in did not pass its check.",
    Status.WITHDRAWN: "The bot was withdrawn.",
}
_WHY_NO_MORE = {
    Status.AFTER_FREEZE: "It came after the freeze, and did not play.",
    Status.NOT_ENTERED: "It did not play in this tournament.",
    Status.BASELINE: "It played as a baseline.",
}


class Mark(NamedTuple):
    points: float | None
    """None while the organiser has something to settle, or if the tournament has no marks."""
    reason: str
    """It is for the team as well, and so names no other."""

    @property
    def text(self) -> str:
        return "" if self.points is None else f"{self.points:.2f}".rstrip("0").rstrip(".")


class Marker:
    def __init__(
        self, marks: Marks | None, tournament: Tournament, grades: Sequence[Grade]
    ) -> None:
        self._marks, self._tournament = marks, tournament
        played = {fold(name): name for name in tournament.settings.baselines}
        self._beats = {}
        for baseline, points in marks.beats.items() if marks else ():
            if fold(baseline) not in played:
                raise InputError(
                    f"[marks] names {quoted(baseline)}, which was not a baseline when "
                    f"{tournament.name} was run. It had {listed([*played.values()]) or 'none'}."
                )
            self._beats[played[fold(baseline)]] = points
        # A group of baselines alone is no step, so the last team's bonus is always none.
        self._groups = sorted({g.row.group for g in grades if g.row and not g.disqualification})

    def mark(self, grade: Grade) -> Mark:
        why_zero = _WHY_ZERO.get(grade.status)
        if grade.disqualification:
            why_zero = f"Disqualified: {grade.disqualification}"
        if why_zero:
            return Mark(self._marks and 0, why_zero)
        if grade.status in _WHY_NONE or not self._marks:
            return Mark(None, (_WHY_NONE | _WHY_NO_MORE).get(grade.status, ""))
        earned = [
            (self._beats[each], f"beating {each}") for each in grade.beats if each in self._beats
        ]
        points, what = max(
            [(self._marks.entered, "a bot that passes its check"), *earned],
            key=lambda each: each[0],
        )
        sentences = [f"{points:g} for {what}."]
        if unproven := [each for each in grade.undecided if self._beats.get(each, 0) > points]:
            sentences.append(f"The play did not show whether it beats {' or '.join(unproven)}.")
        if self._marks.bonus and grade.row:
            place, steps = self._groups.index(grade.row.group), len(self._groups) - 1
            bonus = round(self._marks.bonus * (1 - place / max(steps, 1)), 2)
            points += bonus
            sentences.append(
                f"A bonus of {bonus:g}: the ranking has {counted(steps + 1, 'group')} of teams, "
                f"and this team is in number {place + 1}."
            )
        elif grade.games and not grade.row:
            titles = ", ".join(self._tournament.game(game).title for game in grade.games)
            sentences.append(f"It played only {titles}, so it has no overall group or bonus.")
        if grade.status in _WHY_NO_MORE:
            sentences.append(_WHY_NO_MORE[grade.status])
        return Mark(points, " ".join(sentences))
