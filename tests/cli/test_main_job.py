"""Submit a bot, run a tournament, read the rankings."""

import re
from collections import Counter

import pytest

from arena.engine.board import Board
from arena.engine.cards import Layout
from arena.games import GAMES
from tests.support.command import Arena
from tests.support.sources import LAST_LEGAL, PLAIN, at_request, bot

SMALL = "boards = { coch = 6, coinche = 1, cego = 2 }\n"


@pytest.mark.slow
def test_with_a_seed_the_number_of_workers_changes_nothing(tmp_path, sandbox):
    outputs = []
    for workers, bots in ((1, '"random", "greedy", "x.py"'), (2, '"x.py", "greedy", "random"')):
        arena = Arena(tmp_path / str(workers), may_fork=False)
        arena.write("x.py", at_request(9, "reply(message, 'nonsense')"))
        arena.write("t.toml", f"{SMALL}seed = 3\nbots = [{bots}]")
        arena("run", "t.toml", "--workers", workers)
        outputs.append((arena("export").stdout, arena("rankings", "--format", "csv").stdout))
    assert outputs[0] == outputs[1]
    assert '"kind":"illegal"' in outputs[0][0]


def test_the_export_is_duplicate_play_and_replays_to_itself(arena):
    arena.write("t.toml", SMALL + 'bots = ["random", "greedy", "heuristic"]')
    arena("run", "t.toml")
    header, boards = arena.export()
    assert list(header)[:5] == ["type", "format", "name", "secret_hash", "dealing"]
    assert Counter(board["game"] for board in boards) == {"coch": 36, "coinche": 6, "cego": 8}
    assert {board["match"] for board in boards} == {match["id"] for match in header["matches"]}
    assert len({board["id"] for board in boards}) == len(boards)
    hands = {}
    for record in boards:
        deals = record["deals"]
        assert ("cego" in deals[0]) == ("house" in record["seats"]) == (record["game"] == "cego")
        first = hands.setdefault((record["match"], record["board"]), deals[0]["hands"])
        assert deals[0]["hands"] == first
        layouts = [Layout(deal["hands"], tuple(deal.get("cego", ()))) for deal in deals]
        board = Board(GAMES[record["game"]], deals[0]["dealer"], layouts.__getitem__, [0] * 4)
        for deal in deals:
            for seat, action in deal["moves"]:
                assert board.deal.turn == seat
                board.apply(action)
        assert list(board.scores) == record["scores"]
    assert len({str(cards) for cards in hands.values()}) == len(hands)
    assert "house" not in {row["bot"] for row in arena.rankings()["games"]["cego"]}


def test_bad_bots_are_charged_and_the_tournament_goes_on(arena):
    arena.write("crashes.py", "raise SystemExit('no heart for it')")
    arena.write("hangs.py", bot(act="time.sleep(30)"))
    arena.write("cheats.py", bot(act="reply(message, '99J'); continue"))
    arena.write(
        "t.toml",
        'games = ["coch"]\nboards = 2\nbots = ["random", "crashes.py", "hangs.py", "cheats.py"]\n'
        "[limits]\nmove_seconds = 0.05",
    )
    assert "`arena logs BOT`" in arena("run", "t.toml").stderr
    kinds = {
        (board["seats"][fault["seat"]], fault["kind"])
        for board in arena.export()[1]
        for fault in board["faults"]
    }
    assert kinds == {("crashes", "crash"), ("hangs", "timeout"), ("cheats", "illegal")}
    best = arena.rankings()["games"]["coch"][0]
    assert (best["bot"], best["faults"], best["won"]) == ("random", 0, 6)
    logs = arena("logs", "crashes").stdout
    assert "-0-0, deal 0, move 0: it exited with status 1 (before it was ready)" in logs
    assert "| no heart for it" in logs
    assert "crashes exited with status 1" in (arena.home / "arena.log").read_text()


@pytest.mark.slow
def test_a_bot_that_always_crashes_ranks_last_and_is_started_three_times_a_seat(arena):
    arena.write("broken.py", "raise SystemExit('started')")
    arena.write(
        "t.toml",
        "seed = 1\nboards = { coch = 30, coinche = 4, cego = 20 }\n"
        'bots = ["broken.py", "passive", "greedy"]',
    )
    arena("run", "t.toml")
    rankings = arena.rankings()
    for rows in (*rankings["games"].values(), rankings["overall"]):
        assert rows[-1]["bot"] == "broken"
    seats = 2 * 2 * 4 + 4
    assert arena("logs", "broken").stdout.count("| started") == 3 * seats


@pytest.mark.slow
def test_running_again_plays_only_what_is_missing(arena):
    def run(rounds=1):
        arena.write("t.toml", f'games = ["coch"]\nboards = 2\nrounds = {rounds}')
        before = arena.stored_matches()
        arena("run", "t.toml")
        return arena.stored_matches() - before

    def submit(name, source):
        arena.write(f"{name}/bot.toml", 'games = ["coch"]')
        arena.write(f"{name}/bot.py", source)
        return arena("submit", name).stdout

    submit("ann", PLAIN), submit("bob", LAST_LEGAL)
    assert (run(), run(), run(rounds=2)) == (1, 0, 1)
    submit("cy", PLAIN)
    assert run() == 2
    first_deals = arena.export()[1][0]["deals"]

    assert "unchanged" in submit("ann", PLAIN)
    assert run() == 0
    assert "submitted" in submit("ann", PLAIN + "# mended")
    assert run() == 2
    assert arena.export()[1][0]["deals"][0]["hands"] != first_deals[0]["hands"]
    assert {row["boards"] for row in arena.rankings()["games"]["coch"]} == {4}

    arena("withdraw", "BOB")
    assert re.search(r"bob .* withdrawn", arena("bots").stdout)
    assert run() == 0
    assert {row["bot"] for row in arena.rankings()["overall"]} == {"ann", "cy"}
    submit("bob", LAST_LEGAL)
    assert run() == 0
    assert len(arena.export()[0]["matches"]) == 3


def test_with_a_seed_a_mended_bot_meets_the_same_deals(arena):
    arena.write("t.toml", 'games = "coch"\nboards = 2\nseed = 5\nbots = ["x.py", "passive"]')
    hands = []
    for source in (PLAIN, LAST_LEGAL):
        arena.write("x.py", source)
        arena("run", "t.toml")
        hands.append([board["deals"][0]["hands"] for board in arena.export()[1]])
    assert arena.stored_matches() == 2
    assert hands[0] == hands[1]


def test_changed_settings_are_refused_until_a_restart(arena):
    base = 'games = ["coch"]\nbots = ["random", "passive"]\n'
    arena.write("t.toml", base + "boards = 2")
    arena("run", "t.toml")
    export = arena("export").stdout
    for change, key in (
        ("boards = 3", "boards.coch"),
        ("boards = 2\nseed = 1", "seed"),
        ("boards = 2\n[limits]\nmemory_mb = 100", "limits.memory_mb"),
    ):
        arena.write("t.toml", base + change)
        refusal = arena.refusal("run", "t.toml")
        assert f"t.toml: {key}:" in refusal
        assert "--restart" in refusal
    assert arena("export").stdout == export

    assert "'t@1'" in arena("run", "t.toml", "--restart").stderr
    assert arena("export", "t@1").stdout == export.replace('"name":"t"', '"name":"t@1"')
    assert arena.export()[0]["secret_hash"] != arena.export("t@1")[0]["secret_hash"]


@pytest.mark.new_python
def test_an_entry_in_the_current_folder_is_never_imported(arena):
    for module in ("random", "socket", "signal", "pickle"):
        arena.write(f"{module}.py", "open('escaped', 'w')\n" + PLAIN)
    arena.write("t.toml", 'games = "coch"\nboards = 1\nbots = ["greedy", "passive"]')
    arena("run", "t.toml")
    assert not (arena.folder / "escaped").exists()


def test_the_home_comes_from_the_option_then_the_variable(arena):
    arena.write("a/bot.py", PLAIN)
    arena.write("a/bot.toml", 'games = "coch"')
    arena.environment["ARENA_HOME"] = "first"
    arena("--home", "second", "submit", "a")
    assert "submitted" not in arena("bots").stdout
    assert "no tournament yet" in arena.refusal("rankings")
    assert sorted(path.name for path in arena.folder.iterdir()) == ["a", "second"]
    arena.environment["ARENA_HOME"] = "second"
    assert "submitted" in arena("bots").stdout


def test_a_dry_run_counts_what_is_missing_and_plays_nothing(arena):
    arena.write("t.toml", 'boards = 10\nrounds = 2\nbots = ["random", "greedy", "passive"]')
    told = arena("run", "t.toml", "--dry-run", "--workers", 2).stdout
    assert "14 of 14 matches" in told
    assert re.search(r"\nall +14 +32 +140 +[\d,]+ +[\d.]+ MB\nAbout \d+ seconds on 2 workers", told)
    assert "no tournament yet" in arena.refusal("rankings")

    small = 'games = "coch"\nboards = 1\nbots = ["random", "passive"]\n'
    arena("run", arena.write("u.toml", small))
    told = arena("run", arena.write("u.toml", small + "rounds = 3"), "--dry-run").stdout
    assert "2 of 3 matches" in told
    assert "At the pace of the stored matches" in told
    assert arena.rankings()["matches_scheduled"] == 1
