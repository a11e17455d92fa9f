import json
import random
import re
import shlex

import pytest

from arena.analysis.comparison.comparing import default_margin
from arena.analysis.comparison.duel import Duel, duel_seatings
from arena.games import DEFAULT_GAMES, GAMES
from arena.rating.sequential import FixedTest
from arena.records.match import BoardRecord, DealRecord, Fault
from tests.support.sources import LAST_LEGAL, PLAIN, bot


def compared(arena, *arguments):
    return json.loads(arena("compare", *arguments, "--seed", 1, "--format", "json").stdout)


def test_the_stronger_bot_is_named_on_any_number_of_workers(arena):
    question = ("random", "heuristic", "--game", "Cöch")
    one, two = (compared(arena, *question, "--workers", workers) for workers in (1, 2))
    for answer in (one, two):
        assert 0 < answer.pop("ms_per_move")["b"] < answer.pop("slowest_ms")["b"]
    assert one == two
    assert (one["verdict"], one["costliest"][0]["bot"]) == ("b", "a")
    assert one["boards"] < 300
    assert one["interval"][0] < one["difference"] < one["interval"][1] < 0
    assert "no tournament yet" in arena.refusal("rankings")


def test_two_paths_of_one_name_that_play_alike_are_even(arena):
    answer = compared(
        arena, arena.write("v1/x.py", PLAIN), arena.write("v2/x.py", PLAIN), "--game", "coch"
    )
    assert (answer["a"], answer["b"]) == ("v1/x.py", "v2/x.py")
    assert (answer["verdict"], answer["difference"], answer["costliest"]) == ("even", 0, [])


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_a_costly_board_shows_where_they_parted_and_can_be_replayed(arena, game):
    arena.write("wild.py", LAST_LEGAL)
    question = ("wild.py", "passive", "--game", game, "--by", "points", "--max-boards", 3)
    answer = compared(arena, *question)
    assert (answer["verdict"], answer["boards"]) == ("undecided", 3)
    costly = answer["costliest"][0]
    parting, made = costly["parting"], {}
    place = ("--seat", costly["seat"], "--deal", parting["deal"], "--move", parting["move"])
    exec(arena("replay", costly["id"], *place, "--python").stdout, made)
    assert parting["hand"] == made["view"].hand
    assert parting["choices"] == [made["view"].legal[-1], made["view"].legal[0]]


def points_by_deal(arena, board):
    told = arena("replay", board).stdout
    return [[*map(float, row.split())] for row in re.findall(r"^  points +(.*)", told, re.M)]


def test_a_costly_board_of_coinche_names_the_deal_where_the_points_went(arena):
    question = ("heuristic", "greedy", "--game", "coinche", "--boards", 6)
    costliest = compared(arena, *question)["costliest"]
    assert len({each["deal"] for each in costliest}) > 1
    for each in costliest[:2]:
        match, _, number = each["id"].split("-")
        first, second = (points_by_deal(arena, f"{match}-{table}-{number}") for table in (0, 1))
        leads = [(a[0] - a[1] + b[1] - b[0]) / 2 for a, b in zip(first, second, strict=False)]
        assert each["deal_cost"] == max(leads) == leads[each["deal"]]
        assert each["parting"]["deal"] == each["deal"]


@pytest.mark.parametrize("game", ["coinche", "cego"])
def test_the_difference_per_deal_is_split_into_parts_that_add_up(arena, game):
    arena.write("four.toml", f"rules.{game}.deals = 4")
    terms = ("--game", game, "--by", "points", "--boards", 6, "--tournament", "four.toml")
    answer = compared(arena, "heuristic", "passive", *terms)
    whole = answer["per_deal"]
    assert whole["difference"] == pytest.approx(answer["difference"] / 4)
    assert whole["interval"][0] < whole["difference"] < whole["interval"][1]
    for parts in (answer["by_role"].values(), answer["by_contract"].values()):
        assert sum(part["difference"] for part in parts) == pytest.approx(whole["difference"])
        assert sum(part["deals"]["b"] for part in parts) == whole["deals"]["b"]
    declaring = answer["by_role"]["declaring"]
    assert declaring["deals"]["a"] > 0
    assert game == "cego" or declaring["deals"]["b"] == 0  # In Cego, one seat is forced to bid.
    told = arena("compare", "heuristic", "passive", *terms, "--seed", 1).stdout
    assert re.search(rf"declaring +\{declaring['difference']:+.2f} ", told)


def test_a_game_of_one_deal_gives_its_points_once(arena):
    for by in ("score", "points"):
        told = arena("compare", "greedy", "passive", "--game", "coch", "--boards", 4, "--by", by)
        assert told.stdout.count("Points per") == 1


def test_in_cego_a_lead_that_training_earns_is_not_even():
    for by in ("score", "points"):
        assert default_margin(GAMES["cego"], by) == 1
        assert default_margin(GAMES["cego"].with_house_rules({"deals": 16}), by) == 4


def test_it_says_first_whose_rules_and_limits_it_has_taken(arena):
    question = ("compare", "passive", "random", "--game", "coinche", "--boards", 1)
    assert arena(*question).stderr == ""
    other = 'games = "coinche"\nboards = 1\nbots = ["random", "passive"]\nrules.coinche.deals = 2'
    arena("run", arena.write("other.toml", other))
    whose, limits, rules = arena(*question).stderr.splitlines()
    assert whose.startswith("Using the rules and limits of the tournament 'other', which ran")
    assert limits == "  1 s per move, 10 s to start, 512 MB."
    assert rules == "  House rules: coinche has deals = 2."
    assert "House rules: none." in arena(*question, "--tournament", "open").stderr


def test_a_fault_is_reported_and_its_command_shows_it(arena):
    arena.write("flaky.py", bot(act="assert message['id'] < 12"))
    question = ("flaky.py", "passive", "--game", "coch", "--by", "points", "--max-boards", 4)
    told = arena("compare", *question, "--seed", 1).stdout
    assert re.search(r"flaky had \d faults", told)
    command = shlex.split(re.search(r"arena (replay .*)", told)[1])
    assert "Fault (crash) by flaky" in arena(*command).stdout


def coinche(*points, faulted=()):
    deals = [DealRecord(dealer=0, hands=(), moves=[], points=pair * 2) for pair in points]
    return BoardRecord(deals, (1, -1, 1, -1), [Fault(seat, "crash", 0, 0, "") for seat in faulted])


def test_coinche_points_count_the_deals_that_both_tables_played_and_no_fault_pays():
    def difference(first=(), second=()):
        records = [
            coinche((300, 0), (100, 60), (2000, 0), faulted=first),
            coinche((200, 0), (0, 240), faulted=second),
        ]
        return Duel(GAMES["coinche"], duel_seatings(GAMES["coinche"], 0), records).difference(
            "points"
        )

    assert difference() == (340 + 40) / 2
    assert (difference(first=[2]), difference(second=[2])) == (-2500, 2500)
    assert difference(first=[0, 1]) == 0


def test_in_cego_the_two_take_the_same_seat_against_the_house():
    assert duel_seatings(GAMES["cego"], 6) == ((2, 2, 0, 2), (2, 2, 1, 2))


def test_a_comparison_keeps_its_ids_unless_its_limits_change(arena):
    bots = arena.write("wild.py", LAST_LEGAL), arena.write("plain.py", PLAIN)

    def costliest(*options):
        question = (*bots, "--game", "coch", "--by", "points", "--max-boards", 3, *options)
        return compared(arena, *question)["costliest"][0]["id"]

    banked = arena.write("banked.toml", "limits.average_seconds = 0.5")
    assert costliest() == costliest() != costliest("--tournament", banked)


def test_an_exact_number_of_boards_is_played_past_the_verdict(arena):
    question = ("heuristic", "random", "--game", "coch", "--by", "points")
    assert compared(arena, *question, "--workers", 1)["boards"] < 73
    answer = compared(arena, *question, "--boards", 73)
    assert (answer["boards"], answer["verdict"]) == (73, "a")
    assert "not both" in arena.refusal("compare", *question, "--boards", 5, "--max-boards", 9)


@pytest.mark.parametrize("boards", [2, 5, 100])
def test_a_fixed_test_seldom_names_a_winner_between_equal_bots(boards):
    rng, winners = random.Random(1), 0
    for _ in range(1000):
        test = FixedTest(typical=1, margin=0)
        for _ in range(boards):
            test.add(rng.choice((-2, -1, 0, 0, 1, 2)))
        winners += test.verdict in ("a", "b")
    assert winners <= 60


def test_each_bots_time_is_its_own_and_logs_reads_the_latest_stderr(arena):
    arena.write("slow.py", bot(start="say('in the run')"))
    arena(
        "run", arena.write("cup.toml", 'games = "coch"\nboards = 1\nbots = ["slow.py", "passive"]')
    )
    arena.write("slow.py", bot(start="say('in the comparison')", act="compute(0.005)"))
    told = arena("compare", "passive", "slow.py", "--game", "coch", "--boards", 2).stdout
    assert float(re.search(r"slow took (\S+) ms per move", told)[1]) >= 4
    assert re.search(r"passive took \S+ ms per move", told)
    printed = shlex.split(re.search(r"arena (logs .*)", told)[1])
    for command in (printed, ("logs", "slow"), ("logs", "slow.py")):
        assert "| in the comparison" in arena(*command).stdout
    assert "| in the run" in arena("logs", "slow", "--tournament", "cup").stdout
    arena("run", "cup.toml")
    assert "the comparison of" not in arena("logs", "slow").stderr
