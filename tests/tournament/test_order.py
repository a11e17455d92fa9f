"""The order of play, which keeps the table fair wherever a run stops."""

import hashlib
from collections import Counter
from heapq import heappop, heappush

import pytest

from arena.errors import InputError
from arena.games import DEFAULT_GAMES
from arena.tournament.budget import enough_for, seconds_in
from arena.tournament.order import Dispatcher, fair_order
from arena.tournament.schedule import covering_groups
from tests.tournament.test_schedule import schedule


@pytest.mark.parametrize("bots", [2, 5, 12, 31])
def test_at_every_moment_all_bots_and_games_are_about_as_far(bots):
    fixtures = schedule(bots, games=DEFAULT_GAMES, rounds=2)
    order = list(fair_order(fixtures))
    assert Counter(order) == Counter(fixtures)
    totals = Counter(fixture.game for fixture in fixtures)
    had = {game: Counter({f"bot{number:02}": 0 for number in range(bots)}) for game in totals}
    played = Counter()
    for count, fixture in enumerate(order, start=1):
        had[fixture.game].update(bot for bot in fixture.bots if bot != "house")
        played[fixture.game] += 1
        counts = had[fixture.game].values()
        # Even a whole round's foursomes give some bots two matches more than others.
        most = 3 + 2 * fixture.round if fixture.game == "cego" else 1 + bots % 2
        assert max(counts) - min(counts) <= most
        for game, total in totals.items():
            assert abs(played[game] - total * count / len(order)) <= 2


def test_a_slow_bot_is_not_the_one_left_out_when_the_matches_in_hand_are_dropped():
    def seconds_of(fixture):
        return 30 if "bot03" in fixture.bots else 1

    dispatcher = Dispatcher(seconds_of, lambda: 8)
    dispatcher.fill(fair_order(schedule(12, games=("coch",), rounds=10)), lambda fixture: True)
    in_hand, had, now = [], Counter(), 0
    while now < 300:
        while len(in_hand) < 8:
            fixture = next(dispatcher)
            heappush(in_hand, (now + seconds_of(fixture), fixture.id, fixture))
        now, _, fixture = heappop(in_hand)
        dispatcher.note_end(fixture)
        had.update(fixture.bots)
        if now > 120:
            assert max(had.values()) - min(had.values()) <= 3


def test_groups_are_those_of_the_first_release():
    groups = [covering_groups([f"{n:03}" for n in range(130)], size, []) for size in (3, 4)]
    assert hashlib.sha256(repr(groups).encode()).hexdigest()[:16] == "7830edd45c430ddb"


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("10m", 600), (" 8H ", 28800), ("1.5 hours", 5400), ("1h 30m", 5400)],
)
def test_a_duration_is_read_as_people_type_it(text, seconds):
    assert seconds_in(text) == seconds
    assert seconds_in(enough_for(seconds)) > seconds


@pytest.mark.parametrize("text", ["", "90", "0s", "-5m", "8x", "h", "1e3s", "nans", "99d", "1:30"])
def test_a_duration_that_makes_no_sense_is_refused_with_an_example(text):
    with pytest.raises(InputError, match="as in 90s, 10m or 8h"):
        seconds_in(text)
