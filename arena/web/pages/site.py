"""A tournament's public pages.

They show nothing private: no code, detail of a fault, seed or unrevealed secret, and no log but
the prints that an owner is given on a replay.
"""

from collections.abc import Container, Sequence
from datetime import datetime
from functools import cached_property, partial
from itertools import dropwhile
from urllib.parse import quote

from msgspec.structs import replace

from arena.analysis.boards import Listed, StoredBoard
from arena.analysis.deciding_board import deciding_boards
from arena.analysis.logs import BoardPrints
from arena.errors import InputError
from arena.rating.totals import Totals
from arena.records.rank_history import Point, standings_by_bot
from arena.records.settings import Entry
from arena.records.standings import Standings
from arena.reports.explanation import Explanation, explanation_of
from arena.reports.rankings import as_json, report_of
from arena.reports.sentences import verdict
from arena.store.results import Results
from arena.store.roster import Roster
from arena.text import fold
from arena.web.pages import addresses
from arena.web.pages.bot_page import LISTED_FAULTS, Past, past_of, profile_of
from arena.web.pages.bracket import details_of, drawing_of, in_order_of_places, ties_of
from arena.web.pages.leaderboard import (
    earlier_points,
    heat_map,
    heat_map_labels,
    overall_first,
    shade,
    tables_of,
)
from arena.web.pages.rendering import Masthead, render
from arena.web.pages.replay_view import view_of
from arena.web.pages.status import Activity, Status, other_caveats, status_of


class Site:
    def __init__(
        self,
        results: Results,
        roster: Roster,
        standings: Standings,
        masthead: Masthead,
        activity: Activity = Activity.NONE,
        replays: Container[str] | None = None,
        pairs: Container[tuple[str, str]] | None = None,
    ) -> None:
        """Take, for a static site, the boards that have `replays` and the `pairs` it explains."""
        self.results = results
        self.entries = {entry.name: entry for entry in results.tournament.entries}
        self.masthead = masthead
        self._roster = roster
        self._report = report_of(results, standings)
        self._activity = activity
        self._replays, self._pairs = replays, pairs

    def leaderboard(self) -> str:
        report = self._report
        # A closed ladder's table is final, so it has no arrows.
        has_changes = report.standings.has_newcomers and not self.masthead.is_closed
        period, earlier = earlier_points(self.results.history) if has_changes else (None, {})
        return self._render(
            "leaderboard.html",
            "index.html",
            tables=tables_of(report, earlier),
            change_period=period,
            report=report,
            caveats=other_caveats(report.standings, self._activity),
            verdict=verdict(report.standings),
            settings=self.results.tournament.settings,
            bots=len(self.entries.keys() - {each.bot for each in report.standings.disqualified}),
            status=self._status(),
        )

    def rankings(self) -> str:
        return as_json(self._report) + "\n"

    def bracket(self) -> str:
        """Return the page for a projector. Only a knockout has one."""
        bracket = self._report.bracket
        assert bracket is not None
        drawing = drawing_of(self._report, bracket, deciding_boards(self.results, bracket))
        return self._render("bracket.html", "bracket.html", drawing=drawing)

    def head_to_head(self, game: str) -> str:
        ranking = self._report.games.get(game)
        bots = [row.bot for row in ranking.rows] if ranking else []
        if self._report.bracket:
            bots = in_order_of_places(self._report)
        return self._render(
            "head_to_head.html",
            addresses.head_to_head_page(game),
            game=game,
            bots=bots,
            labels=heat_map_labels(bots),
            cells=heat_map(bots, self._totals.head_to_head(game)),
            shade=shade,
            status=self._status(),
        )

    def explanation(self, one: str, other: str) -> str:
        """Return the page that says why one of two bots is above the other, in each table."""
        address, bots = addresses.explanation_page(one, other), (one, other)
        if self._report.bracket:
            overall = self._report.overall
            return self._render(
                "explain_places.html", address, bots=bots, overall=overall, status=self._status()
            )
        tables: list[tuple[str, str, Explanation | str]] = []
        for key, title in overall_first(self._report).items():
            try:
                found = explanation_of(self._report, self._totals.games, key, one, other)
                tables.append((key, title, found))
            except InputError as why_not:
                tables.append((key, title, str(why_not)))
        return self._render(
            "explain.html", address, bots=bots, tables=tables, status=self._status()
        )

    def bot_pages(self) -> dict[str, Entry]:
        """Return each bot by its page's address, with those left out for being disqualified."""
        entries = list(self.entries.values())
        for each in self._report.standings.disqualified:
            bot = self._roster.find(self.results.present_name(each.bot))
            if bot and each.bot not in self.entries:
                entries.append(replace(bot.entry, name=each.bot, owner=each.owner))
        return {addresses.bot_page(entry.name): entry for entry in entries}

    def renamed_bot(self, address: str) -> Entry | None:
        """Return the bot whose page would have this address under another of its names."""
        earlier = self._roster.earlier_names()
        name = address.removeprefix("bots/").removesuffix(".html")
        pages = {self.results.present_name(e.name): e for e in self.bot_pages().values()}
        return pages.get(earlier.get(fold(name), name))

    def withdrawn_bot(self, address: str) -> str | None:
        """Return the name of the withdrawn bot whose page this was, if it was ever ranked here."""
        for bot in self._roster.all():
            name = bot.entry.name
            if bot.withdrawn and addresses.bot_page(name) == address:
                ranked = {point.version for point in self.results.history.of(name)}
                if any(entry.version in ranked for entry, _ in self._roster.history(name)):
                    return name
        return None

    def bot(self, entry: Entry) -> str:
        report = self._report
        disqualified = (each for each in report.standings.disqualified if each.bot == entry.name)
        return self._render(
            "bot.html",
            addresses.bot_page(entry.name),
            entry=entry,
            rows={
                key: row
                for key, ranking in report.rankings.items()
                for row in ranking.rows
                if row.bot == entry.name
            },
            rankings=report.games,
            played=report.played,
            ranks={key: {r.bot: r.rank for r in each.rows} for key, each in report.games.items()},
            unranked={
                key: each.reason
                for key, ranking in report.rankings.items()
                for each in ranking.unranked
                if each.bot == entry.name
            },
            disqualified=next(disqualified, None),
            meetings={
                game: bots[entry.name].meetings()
                for game in report.games
                if entry.name in (bots := self._totals.in_game(game))
            },
            observation=report.standings.observation,
            profile=profile_of(self.results, entry.name),
            past=self._past(entry),
            listed_faults=LISTED_FAULTS,
            shade=shade,
            status=self._status(),
        )

    def boards(self, listed: Sequence[Listed], **search: object) -> str:
        return self._render("boards.html", "boards.html", listed=listed, **search)

    def replay(
        self,
        board: StoredBoard,
        prints: BoardPrints | None = None,
        own_seats: Sequence[int] = (),
        offers_sign_in: bool = False,
    ) -> str:
        """Return a board's page. Only a bot's owner may be given its `prints`."""

        def link(other: str) -> str | None:
            return f"{other}.html" if self._replays is None or other in self._replays else None

        address = addresses.replay_page(board.id)
        return self._render(
            "replay.html",
            address,
            view=view_of(board, prints),
            link=link,
            own_seats=own_seats,
            offers_sign_in=offers_sign_in,
        )

    def _past(self, entry: Entry) -> Past:
        submitted = [(each.version, at) for each, at in reversed(self._versions(entry))]
        standings = self._report.standings
        is_disqualified = any(each.bot == entry.name for each in standings.disqualified)
        points = [] if is_disqualified else self.results.history.of(entry.name)
        at = datetime.fromisoformat(standings.computed_at)
        tables = standings_by_bot(standings).get(entry.name, {})
        return past_of(points, submitted, Point(at, at, entry.version, tables))

    def _versions(self, entry: Entry) -> list[tuple[Entry, str]]:
        """Return a bot's versions, the latest first, but none sent for a later tournament."""
        history = self._roster.history(self.results.present_name(entry.name))
        history = [(self.results.as_here(e), at) for e, at in history if entry.name in self.entries]
        until_rated = list(dropwhile(lambda version: version[0] != entry, history))
        if not until_rated:  # A bot given by path may bear a submitted bot's name.
            return []
        masthead = self.masthead
        is_fixed = masthead.is_closed or masthead.terms.frozen_at or masthead.folder
        return until_rated if is_fixed else history

    @cached_property
    def _totals(self) -> Totals:
        return self.results.totals()

    def _explanation_page(self, one: str, other: str) -> str | None:
        is_written = self._pairs is None or (min(one, other), max(one, other)) in self._pairs
        return quote(addresses.explanation_page(one, other)) if is_written else None

    def _status(self) -> Status | None:
        return status_of(self.results, self._report.standings, self._activity)

    def _render(self, template: str, address: str, **context: object) -> str:
        shared = {
            "entries": self.entries,
            "replays": self._replays,
            "explained": self._explanation_page,
            "bracket": self._report.bracket,
            "ties_of": ties_of,
            "details_of": partial(details_of, self._report),
        }
        return render(template, address, self.masthead, **shared, **context)
