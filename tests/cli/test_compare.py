import json
import re
import shlex

import pytest

from arena.compare.duel import Duel, duel_seatings
from arena.games import DEFAULT_GAMES, GAMES
from arena.records.match import BoardRecord, DealRecord, Fault
from tests.support.sources import LAST_LEGAL, PLAIN, bot


def compared(arena, *arguments):
    return json.loads(arena("compare", *arguments, "--seed", 1, "--format", "json").stdout)


def test_the_stronger_bot_is_named_on_any_number_of_workers(arena):
    question = ("random", "heuristic", "--game", "Cöch")
    one, two = (compared(arena, *question, "--workers", workers) for workers in (1, 2))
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
    lines = arena("replay", costly["id"], "--seat", costly["seat"], "--lines").stdout
    asked = json.loads(next(line for line in reversed(lines.splitlines()) if '"board"' in line))
    assert costly["parting"]["hand"] == asked["hand"]
    assert costly["parting"]["choices"] == [asked["legal"][-1], asked["legal"][0]]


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


def test_a_comparison_with_no_bank_has_the_ids_that_earlier_releases_gave(arena):
    bots = arena.write("wild.py", LAST_LEGAL), arena.write("plain.py", PLAIN)
    answer = compared(arena, *bots, "--game", "coch", "--by", "points", "--max-boards", 3)
    assert answer["costliest"][0]["id"] == "9fab5d9ffffd426c-1-0"
