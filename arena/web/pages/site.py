"""This module renders the public pages, which show no code, log, seed or unrevealed secret."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from arena.engine.faces import faces_of
from arena.errors import UnavailableGameError
from arena.records.settings import Entry
from arena.records.standings import Standings
from arena.referee.replay import replayed_as_recorded
from arena.results.availability import as_recorded
from arena.results.boards import Listed, StoredBoard
from arena.results.rankings import as_json, caveats, observation_of, report_of, verdict
from arena.store.results import Results
from arena.store.roster import Roster
from arena.web.pages import addresses
from arena.web.pages.charts import Axis, heat_map, shade
from arena.web.pages.faces import face_of
from arena.web.pages.frames import frames_of
from arena.web.pages.profile import LISTED_FAULTS, profile_of
from arena.web.pages.rendering import Masthead, render

LISTED_VERSIONS = 50


class Progress(NamedTuple):
    played: int
    scheduled: int | None
    """This is None if the schedule grows during play."""


class Site:
    def __init__(
        self,
        results: Results,
        roster: Roster,
        standings: Standings,
        replays: Container[str] | None = None,
    ) -> None:
        """A static site names the boards that have `replays`. On a live one, all have."""
        tournament = results.tournament
        self.results = results
        self.entries = {entry.name: entry for entry in tournament.entries}
        self.masthead = Masthead.of(tournament, is_live=replays is None)
        self._roster = roster
        self._report = report_of(results, standings)
        self._replays = replays

    def leaderboard(self, progress: Progress | None = None) -> str:
        report = self._report
        tables = [
            (game, report.played[game].heading, ranking) for game, ranking in report.games.items()
        ]
        if len(tables) > 1 and (report.overall.rows or report.overall.unranked):
            tables.insert(0, ("overall", "Overall", report.overall))
        return self._render(
            "leaderboard.html",
            "index.html",
            tables=[(key, title, ranking, Axis(ranking.rows)) for key, title, ranking in tables],
            report=report,
            caveats=list(caveats(report)),
            verdict=verdict(report.standings),
            observation=observation_of(report.standings),
            limits=self.results.tournament.settings.limits,
            progress=progress,
        )

    def rankings(self) -> str:
        return as_json(self._report) + "\n"

    def head_to_head(self, game: str) -> str:
        ranking = self._report.games.get(game)
        bots = [row.bot for row in ranking.rows] if ranking else []
        return self._render(
            "head_to_head.html",
            addresses.head_to_head_page(game),
            game=game,
            bots=bots,
            cells=heat_map(bots, self._report.standings.head_to_head.get(game, {})),
            shade=shade,
        )

    def bot(self, entry: Entry) -> str:
        report = self._report
        rankings = {**report.games, "overall": report.overall}
        history = self._roster.history(entry.name)
        # A bot given by path may bear a submitted bot's name.
        is_submitted = any(each == entry for each, _ in history)
        return self._render(
            "bot.html",
            addresses.bot_page(entry.name),
            entry=entry,
            rows={
                key: row
                for key, ranking in rankings.items()
                for row in ranking.rows
                if row.bot == entry.name
            },
            rankings=report.games,
            unranked=[each.reason for each in report.overall.unranked if each.bot == entry.name],
            head_to_head=report.standings.head_to_head,
            profile=profile_of(self.results, entry.name),
            versions=history[:LISTED_VERSIONS] if is_submitted else [],
            listed_faults=LISTED_FAULTS,
            replays=self._replays,
            shade=shade,
        )

    def boards(self, listed: Sequence[Listed], **search: object) -> str:
        return self._render("boards.html", "boards.html", listed=listed, **search)

    def replay(self, board: StoredBoard) -> str:
        record, address = board.record(), addresses.replay_page(board.id)
        names = [f"{name} ({seat})" for seat, name in enumerate(board.seats)]
        try:
            game = replayed_as_recorded(board.game.load(), record).game
        except UnavailableGameError as error:
            stored = {"lines": as_recorded(record, names), "unavailable": str(error)}
            return self._render("stored_board.html", address, board=board, **stored)
        emblems = faces_of(game)
        faces = {card: face_of(card, emblems) for card in game.pack.cards}
        return self._render(
            "replay.html",
            address,
            board=board,
            game=game,
            deals=len(record.deals),
            emblems=emblems,
            faces=faces,
            data={
                "names": names,
                "cards": {card: face.name for card, face in faces.items()},
                "frames": frames_of(game, record, names),
            },
        )

    def _render(self, template: str, address: str, **context: object) -> str:
        return render(template, address, self.masthead, entries=self.entries, **context)
