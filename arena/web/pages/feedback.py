"""A team's feedback: one page to be mailed, which holds only what is public or the team's own."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from arena.analysis.logs import logs_in
from arena.analysis.review.reviewing import Review
from arena.contest.grades import Grade
from arena.contest.marking import Mark
from arena.engine.game import Game
from arena.records.match import Fault
from arena.records.standings import Standings
from arena.reports.review import lines_on, verdict_on
from arena.store.home import Home
from arena.store.results import Results
from arena.submission.redaction import without_host_folders
from arena.web.pages.bot_page import Profile, profile_of
from arena.web.pages.leaderboard import shade
from arena.web.pages.rendering import STATIC_FOLDER, Masthead, render

_CAUSES = 5
_LOG_LINES = 12
_LINE_WIDTH = 300
_DECISIONS = 3


class Reviewed(NamedTuple):
    game: Game
    reference: str
    review: Review


class _Cause(NamedTuple):
    game: str
    board: str
    fault: Fault
    last_lines: list[str]


class FeedbackPages:
    def __init__(self, home: Home, results: Results, standings: Standings) -> None:
        self._redacted = partial(without_host_folders, home=home)
        self._results, self._standings = results, standings
        self._totals = results.totals()
        self._style = Markup((STATIC_FOLDER / "site.css").read_text(encoding="utf-8"))

    def page(self, grade: Grade, mark: Mark, refusal: str, reviewed: Reviewed | str) -> str:
        """`reviewed` may instead say why there is no review."""
        bot = grade.entry.name if grade.entry and grade.games else ""
        profile = profile_of(self._results, bot) if bot else Profile({}, [])
        return render(
            *("feedback.html", "", Masthead.of(self._results, is_live=False)),
            style=self._style,
            # The grade's notes are for the organiser, so the page is not given them.
            grade=grade._replace(notes=(), identical_to=""),
            mark=mark,
            refusal=self._redacted(refusal),
            standings=self._standings,
            meetings={game: self._totals.in_game(game)[bot].meetings() for game in grade.games},
            profile=profile,
            causes=list(islice(self._causes(bot, profile), _CAUSES)),
            reviewed=reviewed,
            most_decisions=_DECISIONS,
            lines_on=lines_on,
            verdict_on=verdict_on,
            shade=shade,
        )

    def _causes(self, bot: str, profile: Profile) -> Iterator[_Cause]:
        """Yield one fault for each thing that went wrong, with the end of that seat's stderr."""
        seen = set()
        for game, board, fault in profile.faults:
            match = self._results.match(board.partition("-")[0])
            logs = logs_in(self._results, match, bot, self._redacted) if match else ()
            passages = (
                each for log in logs if (board, fault) in log.faults for each in log.passages
            )
            lines = [
                line for each in passages if each.board in (board, None) for line in each.lines
            ]
            last = [line[:_LINE_WIDTH] for line in lines[-_LOG_LINES:]]
            cause = fault.kind, last[-1] if last and fault.kind == "crash" else ""
            if cause not in seen:
                seen.add(cause)
                yield _Cause(game, board, replace(fault, detail=self._redacted(fault.detail)), last)
