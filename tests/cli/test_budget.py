"""run --for, rate_by, baselines and the forecast."""

import csv
import io
import itertools
import json
import re
import signal
from collections import Counter

import pytest

from arena.bundled import bundled_tournaments
from tests.support.command import PATIENCE, wait_until
from tests.support.sources import PLAIN, at_request, bot

TWO = 'games = "coch"\nbots = ["greedy", "random"]\n'


def plan_hash(done):
    return re.search(r"Hash of the plan: (\w+)", done.stderr)[1]


@pytest.mark.slow
def test_a_budget_plays_further_rounds_and_each_run_adds_more(arena):
    arena.write("thinks.py", bot(act="compute(0.001)"))
    first = arena("run", arena.write("t.toml", TWO.replace("greedy", "thinks.py")), "--for", "8s")
    chosen = int(re.search(r"Boards per match, .*: coch (\d+)", first.stderr)[1])
    before, _ = arena.export()
    assert before["settings"]["boards"] == {"coch": chosen}
    assert chosen < 100
    assert "Played until the time ran out" in first.stdout

    # On a slow host, a short run ends before its first match does.
    budgets = (f"{4 * 2**attempt}s" for attempt in itertools.count())

    def has_more():
        again = arena("run", "t.toml", "--for", next(budgets))
        assert plan_hash(again) == plan_hash(first)
        assert "The tournament's plan has" not in again.stderr
        return arena.stored_matches() > len(before["matches"]) + 1

    wait_until(has_more)
    stored = arena.stored_matches()
    assert plan_hash(arena("run", "t.toml")) == plan_hash(first)
    after, _ = arena.export()
    assert all(match in after["matches"] for match in before["matches"])
    assert after["settings"]["rounds"] == len(after["matches"]) >= stored
    assert {row["boards"] for row in arena.rankings()["overall"]} == {chosen * after["scheduled"]}
    done = arena("verify", "-", "--plan", plan_hash(first), input=arena("export").stdout)
    assert (
        f"by its time limit after {after['scheduled']} whole rounds, with 0 matches" in done.stderr
    )


@pytest.mark.slow
def test_after_ctrl_c_in_the_first_round_the_bots_have_played_alike(arena):
    bots = [arena.write(f"bot{number}.py", PLAIN) for number in range(10)]
    arena.write("t.toml", f'games = ["coch", "cego"]\nboards = 1\nbots = {bots}')
    run = arena.start("run", "t.toml", "--for", "1h", "--workers", 1)
    wait_until(lambda: arena.stored_matches() >= 16)
    run.send_signal(signal.SIGINT)
    hashed = re.search(r"Hash of the plan: (\w+)", run.communicate(timeout=PATIENCE)[1])[1]
    assert run.returncode == 130
    for rows in arena.rankings()["games"].values():
        boards = [row["boards"] for row in rows]
        assert max(boards) - min(boards) <= 2
    assert min(row["boards"] for row in arena.rankings()["games"]["coch"]) > 0
    done = arena("verify", "-", "--plan", hashed, input=arena("export").stdout)
    assert "stopped by its time limit after 0 whole rounds" in done.stderr


def test_a_budget_that_cannot_seat_every_bot_is_refused_with_one_that_can(arena):
    arena.write("t.toml", f"{TWO}boards = 100000\n[limits]\naverage_seconds = 0.02")
    told = arena.refusal("run", "t.toml", "--for", "10s")
    enough = re.search(r"10s is too short to give every bot one match.* about (\d+[mh])", told)[1]
    assert "no tournament yet" in arena.refusal("rankings")
    assert "there is time for" in arena("run", "t.toml", "--for", enough, "--dry-run").stdout


@pytest.mark.slow
def test_a_guess_at_the_bots_pace_refuses_nothing(arena):
    arena.write("t.toml", f"{TWO}boards = 2\n[limits]\naverage_seconds = 1")
    told = arena("run", "t.toml", "--for", "1m", "--dry-run")
    assert "Warning: 1m is too short" in told.stderr
    run = arena.start("run", "t.toml", "--for", "1m")
    wait_until(arena.stored_matches)
    run.send_signal(signal.SIGINT)
    run.communicate(timeout=PATIENCE)


def test_a_long_run_is_told_that_it_has_the_short_matches_of_a_trial(arena):
    arena("run", arena.write("t.toml", f"{TWO}boards = 2\nsettle = 1\nrounds = 1"))
    arena.write("t.toml", f"{TWO}settle = 1")
    told = arena("run", "t.toml", "--for", "8h", "--dry-run").stderr
    assert "kept from a shorter run: coch 2. Longer matches suit 8h: coch 20." in told
    assert "--restart" in told


def test_the_bundled_night_has_matches_in_which_the_average_counts(arena):
    bots = [arena.write(f"bot{number}.py", f"# {number}\n{PLAIN}") for number in range(58)]
    text = bundled_tournaments()["one-night"].read_text()
    arena.write("t.toml", f"bots = {bots}\n{text}")
    told = arena("run", "t.toml", "--for", "8h", "--workers", 8, "--dry-run").stdout
    # In 7 boards of Cöch a seat gains the second that its bank starts with.
    assert "Boards per match: about coch 7," in told


@pytest.mark.slow
def test_verify_warns_of_gaps_that_the_clock_would_not_leave(arena):
    file = 'games = "coch"\nboards = 1\nrounds = 4\nbots = ["greedy", "random", "passive"]'
    arena("run", arena.write("t.toml", file))
    header, boards = arena.export()
    header["settings"]["timed"] = True

    def warnings_without(is_gone):
        kept = {match["id"]: match for match in header["matches"] if not is_gone(match)}
        lines = [header | {"matches": [*kept.values()]}, *(b for b in boards if b["match"] in kept)]
        return arena("verify", "-", input="\n".join(map(json.dumps, lines))).stderr

    assert "left out" not in warnings_without(lambda m: m["round"] == 3 and "random" in m["bots"])
    assert "round 0 lacks a match" in warnings_without(lambda m: m is header["matches"][0])
    assert "random has 0 meetings" in warnings_without(lambda m: "random" in m["bots"])


@pytest.mark.slow
def test_a_run_ends_by_the_clock_though_no_match_does_and_says_so(arena):
    # It is quick on the one board on which it is timed.
    arena.write("slow.py", bot(act="time.sleep(0.5 * (message['id'] > 10))"))
    arena.write("t.toml", 'games = "coch"\nboards = 20\nbots = ["slow.py", "random"]')
    done = arena("run", "t.toml", "--for", "3s")
    assert "too short to give every bot one match" in done.stderr
    assert arena.stored_matches() == 0


@pytest.mark.parametrize(
    ("lines", "options", "told"),
    [
        ("", ["--for", "8"], "--for: '8' is not a time"),
        ("settle = 0", [], "For example: settle = 3"),
        ("settle = true", [], "For example: settle = 3"),
        ('settle = 2\nbaselines = "random"', [], "2 places for 1 bot"),
        ("margin = 0.01", [], "no effect without `settle`"),
        ('rate_by = "point"', [], "Did you mean 'points'?"),
        ('baselines = ["heuristc"]', [], "baselines: unknown bot"),
        ("[limits]\naverage_seconds = 20", [], "at most `move_seconds`, 1, but"),
        ("[limits]\naverage_seconds = 0", [], "For example: average_seconds = 0.02"),
        ('for = "8h"', [], "belongs on the command line"),
        ("average_seconds = 0.02", [], "belongs under a [limits] line"),
    ],
)
def test_what_makes_no_sense_is_refused_before_play(arena, lines, options, told):
    assert told in arena.refusal("run", arena.write("t.toml", TWO + lines), *options)
    assert arena.stored_matches() == 0


def test_a_dry_run_gives_the_likely_and_the_worst_time_and_what_to_change(arena):
    file = f"{TWO}boards = 10000\n"
    told = arena("run", arena.write("t.toml", file), "--dry-run").stdout
    assert "At worst about 7 days" in told  # 640,000 decisions of a second each.
    assert "set `average_seconds = 0.02`" in told
    file += "[limits]\naverage_seconds = 0.02"
    told = arena("run", arena.write("t.toml", file), "--dry-run").stdout
    assert "Likely 4 hours" in told
    assert all(advice in told for advice in ("--for 8h", 'rate_by = "points"', "settle = 3"))


def test_by_points_every_deal_counts_at_both_tables_and_a_fault_loses_its_board(arena):
    arena.write("flaky.py", at_request(60, "sys.exit()"))
    file = 'seed = 1\ngames = "coinche"\nboards = 5\nbots = ["flaky.py", "random"]\n'
    arena("run", arena.write("t.toml", f'{file}rate_by = "Points"'))
    header, boards = arena.export()
    assert header["settings"]["rules"] == {"coinche": {"deals": 4}}
    outcomes = Counter()
    for first, second in zip(boards[:5], boards[5:], strict=True):
        for one, other in zip(first["deals"], second["deals"], strict=True):
            lead = one["points"][0] + other["points"][1] - one["points"][1] - other["points"][0]
            lead = -1 if first["faults"] or second["faults"] else lead
            outcomes["won" if lead > 0 else "lost" if lead < 0 else "drawn"] += 1
    row = next(row for row in arena.rankings()["games"]["coinche"] if row["bot"] == "flaky")
    assert row["faults"] > 0 < row["won"]
    assert Counter({key: row[key] for key in ("won", "drawn", "lost")}) == outcomes
    verified = arena("verify", "-", "--format", "csv", input=arena("export").stdout)
    assert verified.stdout == arena("rankings", "--format", "csv").stdout
    assert "rate_by: it was points" in arena.refusal("run", arena.write("t.toml", file))


def test_the_rankings_mark_baselines_show_times_and_list_a_bot_of_some_games(arena):
    arena.write("partial/bot.py", bot(act="if message['id'] == 1: compute(0.05)"))
    arena.write("partial/bot.toml", 'games = ["coch"]')
    boards = "boards = { coch = 40, coinche = 1 }"
    file = f'seed = 1\nrounds = 3\ngames = ["coch", "coinche"]\n{boards}\nbaselines = ["Random"]\n'
    printed = arena("run", arena.write("t.toml", f'{file}bots = ["heuristic", "partial"]')).stdout
    assert "random (baseline)" in printed
    assert "Unranked: partial, since it does not play Coinche." in printed.split("Overall")[1]
    rankings = arena.rankings()
    marks = {row["bot"]: (row["baseline"], row["beats"]) for row in rankings["games"]["coch"]}
    assert marks == {"heuristic": (False, ["random"]), "partial": (False, []), "random": (True, [])}
    times = rankings["move_times"]["coch"]["partial"]
    assert times["slowest_seconds"] >= 0.05 > times["mean_seconds"] > 0
    *_, last = csv.DictReader(io.StringIO(arena("rankings", "--format", "csv").stdout))
    assert (last["game"], last["bot"], last["rank"]) == ("overall", "partial", "")
    assert last["unranked"] == rankings["unranked"][0]["reason"] == "it does not play Coinche"
    arena("report", "--out", "site")
    page = (arena.folder / "site/index.html").read_text()
    assert "Unranked: partial, since it does not play Coinche." in re.sub("<[^>]*>", "", page)
    assert re.search(r'<td class="beats[^>]*>random<', page)
