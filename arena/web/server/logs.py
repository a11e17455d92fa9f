"""This module divides a bot's logs into pages for its owner."""

from collections.abc import Iterator

from arena.results.logs import SeatLog, logs_in
from arena.store.home import Home
from arena.store.results import Results
from arena.submission.redaction import without_host_folders

MATCHES_PER_PAGE = 5


def log_pages(results: Results, bot: str) -> list[list[str]]:
    """Return the ids of the matches in which the bot logged or had a fault, in a list per page."""
    matches = [match for match, _, own in results.summaries.of(bot) if own.has_log or own.faults]
    return [
        matches[at : at + MATCHES_PER_PAGE] for at in range(0, len(matches) or 1, MATCHES_PER_PAGE)
    ]


def redacted_logs(results: Results, matches: list[str], bot: str, home: Home) -> Iterator[SeatLog]:
    """Yield the bot's logs in these matches, without the names of the host's folders."""
    for match_id in matches:
        with results.skipping_damage():
            match = results.match(match_id)
            assert match is not None
            yield from logs_in(results, match, bot, lambda log: without_host_folders(log, home))
