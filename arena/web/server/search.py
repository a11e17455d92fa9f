"""A search of boards by game, bots and fault, one page at a time."""

from collections.abc import Iterator, Mapping
from itertools import dropwhile, islice
from typing import NamedTuple, get_args

from arena.errors import FaultKind
from arena.results.boards import Listed, StoredBoard, boards_of
from arena.store.results import Results
from arena.text import one_of

PAGE_SIZE = 50
FAULTS = ("any", *get_args(FaultKind))


class Search(NamedTuple):
    game: str | None
    bot: str | None
    against: str | None
    fault: str | None

    @classmethod
    def parse(cls, query: Mapping[str, str], results: Results) -> "Search":
        tournament = results.tournament
        bots = [each.name for each in tournament.entries]
        choices = (tournament.settings.games, bots, bots, FAULTS)
        return cls._make(
            one_of(query[term], known, term) if query.get(term) else None
            for term, known in zip(cls._fields, choices, strict=True)
        )

    def page(self, results: Results, start: StoredBoard | None) -> tuple[list[Listed], str | None]:
        """Return a page of boards, and the id of the board that begins the next page."""
        found = list(islice(self._boards(results, start), PAGE_SIZE + 1))
        return found[:PAGE_SIZE], found[-1].board.id if len(found) > PAGE_SIZE else None

    def _boards(self, results: Results, start: StoredBoard | None) -> Iterator[Listed]:
        def is_before_start(listed: Listed) -> bool:
            _, match, *place = listed.board
            return bool(start and match == start.match and place < [start.table, start.number])

        first = start.match.fixture.id if start else None
        for match_id in results.summaries.search(self.game, self.bot, self.fault, first):
            with results.skipping_damage():
                match = results.match(match_id)
                assert match is not None
                if self.against in (None, *match.fixture.bots):
                    listed = boards_of(results, match, self.bot, self.fault)
                    yield from dropwhile(is_before_start, listed)
