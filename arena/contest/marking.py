"""Each owner's mark under the tournament's `[marks]`, with the reason for it."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from arena.contest.grades import Grade, Status
from arena.errors import InputError
from arena.records.settings import Tournament
from arena.records.standings import Ranking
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
        self, marks: Marks | None, tournament: Tournament, overall: Ranking, grades: Sequence[Grade]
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
        teams = {grade.row.bot for grade in grades if grade.row and not grade.disqualification}
        self._bands = _bands_by_group(overall, teams)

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
            place, steps = self._bands[grade.row.group], max(self._bands.values())
            bonus = round(self._marks.bonus * (1 - place / max(steps, 1)), 2)
            points += bonus
            sentences.append(
                f"A bonus of {bonus:g}: the class falls into {counted(steps + 1, 'band')} by "
                f"strength, and this team is in band {place + 1}, counting from the top."
            )
        elif grade.games and not grade.row:
            titles = ", ".join(self._tournament.game(game).title for game in grade.games)
            sentences.append(f"It played only {titles}, so it has no overall rank or bonus.")
        if grade.status in _WHY_NO_MORE:
            sentences.append(_WHY_NO_MORE[grade.status])
        return Mark(points, " ".join(sentences))


def _bands_by_group(overall: Ranking, teams: Collection[str]) -> dict[int, int]:
    """Return the step of the bonus, from 0 at the top, for each group that has a team's bot.

    A baseline can divide two groups, so a new band begins only where one team is clearly behind
    another.
    """
    bands, band, above = {}, 0, list[int]()
    of_teams = (place for place, row in enumerate(overall.rows) if row.bot in teams)
    for group, members in groupby(of_teams, key=lambda place: overall.rows[place].group):
        places = list(members)
        if any(overall.is_clearly_ahead(upper, lower) for upper in above for lower in places):
            band, above = band + 1, []
        above += places
        bands[group] = band
    return bands
