import fcntl
import json
import os
import pty
import signal
import sys
import zlib
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from arena import locks
from arena.store.database import open_database
from arena.store.home import Home
from arena.upkeep import pruning
from arena.upkeep.pruning import Pruning
from tests.support.registry import Registry
from tests.support.sources import bot
from tests.upkeep.term import (
    LONG_AGO,
    ZOE,
    enter,
    entry_of,
    files_in,
    sheet_of,
    sql,
    upload,
    write_bot,
)

EVERYTHING = ("prune", "--older-than", 0, "--yes")


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def marks_in_logs(arena):
    """The first word of each log that is stored, whether or not its match still counts."""
    tables = (json.loads(zlib.decompress(row)) for (row,) in sql(arena, "SELECT seats FROM tables"))
    return {seat["log"].split()[0] for seats in tables for seat in seats if seat["log"]}


def refused_snapshot(arena):
    [folder] = (f.parent for f in arena.home.glob("bots/*/bot.py") if "1 / 0" in f.read_text())
    return folder


def test_it_only_says_what_would_go_unless_it_is_told_to_remove(term):
    before = files_in(term.home)
    for options in ([], ["--dry-run", "--yes"]):
        done = term("prune", "--older-than", 0, *options, input="y\n")
        assert "Nothing was removed." in done.stderr
        for line in ("bots' stderr", "arena.log", "failed checks", "1 snapshot", "2 builds", "kB"):
            assert line in done.stdout
    assert files_in(term.home) == before


@pytest.mark.parametrize(("answer", "stays"), [("y", False), ("", True)])
def test_at_a_terminal_it_asks(term, answer, stays):
    ours, theirs = pty.openpty()
    with open(ours, "wb", buffering=0) as keyboard, open(theirs) as terminal:
        keyboard.write(f"{answer}\n".encode())
        assert "Remove these?" in term("prune", stdin=terminal).stderr
    assert ("zoe-first" in marks_in_logs(term)) == stays


def test_by_default_only_what_is_old_or_replaced_goes(term):
    snapshots, log = names_in(term.home / "bots"), (term.home / "arena.log").read_bytes()
    term("prune", "--yes")
    assert marks_in_logs(term) == {"ben-log", "zoe-second"}
    assert names_in(term.home / "builds") == {entry_of(term, b).version for b in ("ben", "zoe")}
    assert names_in(term.home / "bots") == snapshots
    assert (term.home / "arena.log").read_bytes() == log
    assert names_in(term.home / "checks")
    assert term("prune").stdout == "Nothing would go.\n"

    sql(
        term,
        "UPDATE matches SET finished_at = ? WHERE instr(fixture, CAST('ben' AS BLOB))",
        LONG_AGO,
    )
    os.utime(refused := refused_snapshot(term), (0, 0))
    term("prune", "--yes")
    assert marks_in_logs(term) == {"zoe-second"}
    assert names_in(term.home / "bots") == snapshots - {refused.name}


@pytest.mark.slow
def test_the_disk_comes_back_and_the_results_are_as_they_were(term):
    export = term("export").stdout
    board = term.export()[1][0]["id"]
    readings = [("rankings",), ("replay", board), ("grades",), ("bots",)]
    before = [term(*command).stdout for command in readings]
    kept = names_in(term.home / "bots") - {refused_snapshot(term).name}
    size = (term.home / "arena.db").stat().st_size

    term(*EVERYTHING)
    assert (term.home / "arena.db").stat().st_size < size / 2
    assert marks_in_logs(term) == names_in(term.home / "checks") == set()
    assert (term.home / "arena.log").read_bytes() == b""
    assert names_in(term.home / "bots") == kept
    assert {name.removesuffix(".json") for name in names_in(term.home / "checksums/bots")} == kept
    assert [term(*command).stdout for command in readings] == before
    assert term("export").stdout == export
    term("verify", "-", input=export)
    term("audit")
    assert "damaged" not in term("run", "cup.toml").stderr
    assert term("export").stdout == export


def test_beside_a_server_the_database_keeps_its_size_until_a_later_prune(term):
    database = term.home / "arena.db"
    size = database.stat().st_size
    with Home(term.home).uploads_lock.open("w") as server:
        fcntl.flock(server, fcntl.LOCK_EX)
        assert "New records will fill" in term(*EVERYTHING).stderr
    assert sql(term, "PRAGMA freelist_count")[0][0] * 4096 > size / 2
    assert database.stat().st_size == size
    with open_database(Home(term.home), create=False):  # It keeps the journal from being deleted.
        assert "unused space in the database" in term("prune", "--yes").stdout
        assert sum(file.stat().st_size for file in term.home.glob("arena.db*")) < size / 2


def test_old_refusals_go_but_for_an_owners_last_and_those_that_count_for_the_hourly_limit(term):
    lately = (datetime.now(UTC) - timedelta(minutes=50)).isoformat(timespec="seconds")
    upload(term, ZOE, "refused", at=LONG_AGO)
    upload(term, "tried", "refused", at=LONG_AGO)
    kept = [
        upload(term, ZOE, entry_of(term, "zoe"), at=LONG_AGO),
        upload(term, ZOE, "refused", at=lately),
        upload(term, ZOE, None, at=LONG_AGO),
        upload(term, "tried", "refused", at=LONG_AGO),
    ]
    assert "2 reports" in term(*EVERYTHING).stdout
    assert [number for (number,) in sql(term, "SELECT id FROM uploads ORDER BY id")] == kept
    assert {row["owner"]: row["status"] for row in sheet_of(term("grades"))}["tried"] == "refused"


@pytest.mark.slow
def test_a_frozen_version_keeps_its_build_before_it_has_played(term):
    frozen = entry_of(term, "zoe").version
    term("freeze", term.write("final.toml", 'games = "coch"'))
    enter(term, "zoe", ZOE, {"bot.py": bot()})
    term("run", "cup.toml", "--workers", 1)
    term(*EVERYTHING)
    assert frozen in names_in(term.home / "builds")


def test_a_bot_that_is_being_checked_keeps_its_files(term):
    # It waits for a signal, so that the whole prune falls between its snapshot and its entry.
    write_bot(term, "slow", bot(start="import helper"))
    pause = """
        import signal
        from arena.submission import submitter
        def paused(*arguments, keep=submitter.keep_setup):
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
            print("checked", flush=True)
            signal.sigwait([signal.SIGUSR1])
            keep(*arguments)
        submitter.keep_setup = paused
    """
    script = f"if True:{pause}\nimport sys; del sys.argv[1]\nfrom arena.cli import main; main()"
    submit = term.start("submit", "slow", prefix=[sys.executable, "-P", "-c", script])
    assert submit.stdout.readline() == "checked\n"
    refused = refused_snapshot(term)
    term(*EVERYTHING)
    submit.send_signal(signal.SIGUSR1)
    assert submit.wait() == 0
    version = entry_of(term, "slow").version
    assert version in names_in(term.home / "bots") & names_in(term.home / "builds")
    assert not refused.exists()


def test_files_that_were_entered_after_they_were_listed_stay(term):
    refused = refused_snapshot(term)
    pruning = Pruning(Home(term.home), datetime.now(UTC), pytest.fail)
    assert "1 snapshot" in [item.amount for item in pruning.items]
    assert enter(term, "mended", "", files_in(refused)).version == refused.name
    pruning.carry_out()
    assert (refused / "bot.py").is_file()


def test_no_snapshot_goes_while_a_record_that_may_need_it_is_damaged(term):
    snapshots = names_in(term.home / "bots")
    sql(term, "UPDATE tournaments SET pins = x'00'")
    assert "every snapshot and every package's archive is kept" in term(*EVERYTHING).stderr
    assert names_in(term.home / "bots") == snapshots


def test_a_killed_prune_is_finished_by_the_next_and_a_strangers_folder_stays(term):
    refused = refused_snapshot(term)
    term.write(".arena/builds/notes/mine.txt", "")
    kill = "import os; from arena.sandbox import scratch; scratch.remove = lambda _: os._exit(9)"
    term.patched(kill, *EVERYTHING, status=9)
    assert not refused.exists()
    assert "an interrupted prune" in term(*EVERYTHING).stdout
    assert not [*term.home.glob("*/.removed-*")]
    assert (term.home / "builds/notes/mine.txt").exists()


def test_a_worker_goes_on_writing_to_the_shortened_log(tmp_path):
    log = tmp_path / "arena.log"
    with log.open("a", buffering=1) as worker:
        worker.write("2001-01-01 00:00:00,000 ERROR old\n  its traceback\n")
        worker.write("2003-01-01 00:00:00,000 ERROR new\n  its traceback\n")
        pruning.shorten_log(log, datetime(2002, 1, 1, tzinfo=UTC))
        worker.write("later\n")
    assert log.read_text() == "2003-01-01 00:00:00,000 ERROR new\n  its traceback\nlater\n"


def test_a_home_that_has_lost_its_database_loses_nothing_more(term):
    (term.home / "arena.db").unlink()
    before = files_in(term.home)
    assert "there is no" in term.refusal(*EVERYTHING)
    assert files_in(term.home) == before


def test_a_servers_mark_on_a_build_ends_after_a_while(term, monkeypatch):
    current = {entry_of(term, name).version for name in ("ben", "zoe")}
    first, second = names_in(term.home / "builds") - current
    locks.mark_in_use(term.home, first)
    monkeypatch.setattr(locks, "MARK_SECONDS", 0)
    locks.mark_in_use(term.home, second)
    term(*EVERYTHING)
    assert names_in(term.home / "builds") == {*current, second}


@pytest.mark.slow
def test_packages_go_with_a_refused_bot_and_stay_with_an_entered_one(arena, monkeypatch):
    with closing(Registry()) as registry:
        registry.use(monkeypatch, arena.folder)
        arena.environment |= os.environ
        arena.environment.pop("ARENA_HOME", None)
        for package, start, status in [("first", "", 0), ("second", "", 0), ("bad", "1 / 0", 1)]:
            registry.wheel(package, "1.0", {f"{package}.py": ""})
            write_bot(arena, "mine", bot(start=f"import {package}; {start}"))
            arena.write("mine/requirements.txt", package)
            arena("submit", "mine", status=status)
    arena(*EVERYTHING)
    arena("backup", "copy")
    for home in (arena.home, arena.folder / "copy"):
        archives = {file.name.split("-")[0] for file in home.glob("packages/*/*")}
        assert archives == {"first", "second"}
    assert [file.name for file in arena.home.glob("builds/packages/*/*/*.py")] == ["second.py"] * 2
    assert "passed" in arena("--home", "copy", "check", "mine").stdout
