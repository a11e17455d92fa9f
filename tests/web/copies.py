"""Large or unfinished tournaments, stored as copies of matches that were really played."""

import random
import subprocess
import sys
from contextlib import contextmanager

from msgspec.structs import replace

from arena.records.match import MatchRecord, TableRecord, pack_boards
from arena.records.settings import Entry
from arena.store.rulings import StoredTerms
from arena.store.tournaments import Tournaments
from arena.tournament.keeper import computed_standings
from arena.tournament.schedule import Rounds

_HOLD_THE_LOCK = """
import pathlib, sys
from arena.store.home import Home
with Home(pathlib.Path(sys.argv[1])).sole_run(sys.argv[2]):
    print(flush=True)
    sys.stdin.read()
"""


def long_names(count):
    return [f"the-very-long-name-of-a-team-in-the-class-{number:02}" for number in range(count)]


def copy_of_cup(site, name, bots=None, played=None, pins=None, **settings):
    """Store `cup` again under this name. With `bots`, those play Cöch in place of its own."""
    with site.database() as database, database.writing():
        tournaments = Tournaments(database)
        cup = tournaments.named("cup").tournament
        entries = cup.entries
        if bots is not None:
            entries = tuple(Entry(bot, f"Team {bot[-2:]}", "0" * 64, ("coch",)) for bot in bots)
            settings["games"] = ("coch",)
        settings = replace(cup.settings, **settings)
        secret = name.encode().ljust(32)  # So its matches have ids of their own.
        copy = replace(cup, name=name, secret=secret, entries=entries, settings=settings)
        copy = replace(copy, pins=replace(copy.pins, **pins or {}))
        schedule = [each for n in range(settings.rounds) for each in Rounds(copy).fixtures(n)]
        tournaments.save(copy, "", schedule)
    play_on(site, name, len(schedule) if played is None else played)
    return schedule


def play_on(site, name, count, rates=True):
    """Store some more of a copy's matches, and with `rates` its standings, as a run does."""
    with site.database() as database, database.writing():
        cup, results = Tournaments(database).named("cup"), Tournaments(database).find(name)
        models, played = [_record(cup, match) for match in cup.counting()], results.played_ids()
        for fixture in [each for each in results.schedule() if each.id not in played][:count]:
            alike = [each for each in models if each.result.fixture.game == fixture.game]
            model = random.Random(fixture.id).choice(alike)
            names = zip(fixture.bots, model.result.fixture.bots, strict=True)
            summaries = {bot: model.summaries[other] for bot, other in names}
            result = replace(model.result, fixture=fixture)
            results.add(replace(model, result=result, summaries=summaries))
        if rates:
            results.store_standings(computed_standings(results))


def decide(site, name, **terms):
    with site.database() as database, database.writing():
        StoredTerms(database).change(name, **terms)


@contextmanager
def being_run(site, name):
    """Hold the lock of a run in another process, so that a test decides when a match ends."""
    command = [sys.executable, "-c", _HOLD_THE_LOCK, site.home.path, name]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        yield


def _record(results, match):
    match_id = match.fixture.id
    tables = tuple(
        TableRecord(pack_boards(results.boards(match_id, n)), tuple(results.seats(match_id, n)))
        for n in range(len(match.tables))
    )
    summaries = {
        bot: summary
        for bot in match.fixture.bots
        for other, _, summary in results.summaries.of(bot)
        if other == match_id
    }
    return MatchRecord(match, tables, results.match_random(match_id).key, summaries)
