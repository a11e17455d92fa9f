"""Whose match is next, in a ladder whose matches are only imagined."""

import random
from collections import Counter, defaultdict

from msgspec.structs import replace

from arena.records.settings import Entry, Limits, Settings, Tournament
from arena.records.standings import MoveTime, Ranking, Row, Standings, Unsettled
from arena.tournament.formats.ladder import Precedence, Usage, account_of, next_turn
from arena.tournament.formats.ladder_field import Field

BOTS = [f"bot{number}" for number in range(8)]


def tournament_of(names, version="1"):
    entries = tuple(
        Entry(name, name.title() * (name != "base"), f"{name} {version}", ("coch",))
        for name in names
    )
    settings = Settings(("coch",), 1, {"coch": 10}, None, Limits(), ladder=True)
    return Tournament("cup", b"secret", settings, entries)


def standings_of(field, widths, in_doubt, paces=None):
    paces = paces or dict.fromkeys(widths, 0.001)
    blank = Row(1, (1, 1), "", "", 0, 0, 0, 0, 0, 0, 0, None, None, False, 0)
    rows = [replace(blank, bot=bot, boards=10 * field.matches[bot]) for bot in widths]
    table = Ranking(rows, [Unsettled((bot, bot), None) for bot in in_doubt])
    times = {"coch": {bot: MoveTime(pace, pace) for bot, pace in paces.items()}}
    standings = Standings({"coch": table}, {}, Ranking([], []), {}, 0, 0, 0, "")
    return replace(standings, half_widths={"coch": widths}, move_times=times)


def established(bots=BOTS):
    """A field in which each of BOTS has had enough boards, and its matches."""
    field, chance = Field(tournament_of(bots), "coch", bots, 0.05, []), random.Random(0)
    played = []
    for _ in range(4):
        for bot in BOTS:
            others = Field(tournament_of(bots), "coch", BOTS, 0.05, played)
            played.append(others.fixture_for(bot, chance))
            field.add(played[-1])
    return field, played


def turn_in(field, **used):
    accounts = {bot: bot for bot in field.bots}
    return next_turn([field], accounts, defaultdict(float, used))


def test_play_goes_to_the_widest_interval_among_bots_whose_place_is_in_doubt():
    field, _ = established()
    widths = dict.fromkeys(BOTS, 0.06) | {"bot2": 0.12, "bot5": 0.2}
    field.learn(standings_of(field, widths, ["bot1", "bot2"]), [])
    assert turn_in(field).bot == "bot2"


def test_it_rests_when_each_place_is_clear_or_known_within_the_margin():
    field, _ = established()
    widths = dict.fromkeys(BOTS, 0.2) | {"bot1": 0.04, "bot2": 0.04}
    field.learn(standings_of(field, widths, ["bot1", "bot2"]), [])
    assert turn_in(field) is None


def test_it_rests_in_the_end_even_if_no_interval_ever_narrows():
    field, _ = established()
    chance = random.Random(0)
    for _ in range(1000):
        field.learn(standings_of(field, dict.fromkeys(BOTS, 0.3), BOTS), [])
        if (turn := turn_in(field)) is None:
            break
        field.add(field.fixture_for(turn.bot, chance))
    assert turn is None
    assert min(field.matches.values()) == 80


def test_a_new_upload_goes_first_and_meets_several_others():
    field, _ = established([*BOTS, "new"])
    field.learn(standings_of(field, dict.fromkeys(BOTS, 0.3), BOTS), [])
    met, precedences = set(), []
    while (turn := turn_in(field, new=60)).bot == "new":
        fixture = field.fixture_for("new", random.Random(0))
        field.add(fixture)
        met.update(fixture.bots)
        precedences.append(turn.precedence)
    assert precedences == [Precedence.FIRST_BOARDS, *[Precedence.PROVISIONAL] * 3]
    assert len(met - {"new"}) == 4


def test_an_owner_who_keeps_uploading_a_slow_bot_leaves_most_of_the_time_to_the_rest():
    _, played = established([*BOTS, "greedy"])
    usage, chance, now, seconds = Usage(), random.Random(0), 0.0, Counter()
    while now < 6 * 3600:
        # Each turn finds a new version of it, with no boards.
        field = Field(
            tournament_of([*BOTS, "greedy"], now), "coch", [*BOTS, "greedy"], 0.05, played
        )
        field.learn(standings_of(field, dict.fromkeys(BOTS, 0.1), BOTS), [])
        turn = turn_in(field, **{bot: usage.of(bot, now) for bot in field.bots})
        has_it = "greedy" in field.fixture_for(turn.bot, chance).bots
        now += (took := 120 if has_it else 10)
        usage.add(turn.bot, took, now)
        seconds[has_it] += took
    assert 0.1 < seconds[True] / now < 0.5


def test_a_slow_bot_is_seldom_the_opponent_and_the_rest_are_met_evenly():
    field, _ = established()
    paces = dict.fromkeys(BOTS, 0.001) | {"bot7": 1.0}
    field.learn(standings_of(field, dict.fromkeys(BOTS, 0.3), BOTS, paces), [])
    chance, fixtures = random.Random(0), []
    for _ in range(60):
        fixtures.append(field.fixture_for("bot0", chance))
        field.add(fixtures[-1])
    met = Counter(fixture.bots[1] for fixture in fixtures)
    assert set(met) == set(BOTS[1:7])
    assert max(met.values()) - min(met.values()) <= 2
    assert len({fixture.id for fixture in fixtures}) == 60


def test_an_owner_has_one_account_however_it_is_spelled_and_a_bundled_bot_its_own():
    names = [("a", "Zoë"), ("b", "zoe"), ("random", ""), ("heuristic", "")]
    assert len({account_of(Entry(name, owner, "", ())) for name, owner in names}) == 3


def test_a_new_versions_first_opponent_is_quick_even_before_the_next_standings():
    field, played = established([*BOTS, "new"])
    paces = dict.fromkeys(BOTS, 0.001) | {"bot7": 1.0}
    earlier = standings_of(field, dict.fromkeys(BOTS, 0.3), BOTS, paces)
    field = Field(tournament_of([*BOTS, "new"]), "coch", [*BOTS, "new"], 0.05, played, earlier)
    chance = random.Random(0)
    assert {field.fixture_for("new", chance).bots[0] for _ in range(200)} == set(BOTS[:7])


def test_a_new_version_meets_a_baseline_and_goes_ahead_of_one_that_lost_its_opponents():
    bots = [*BOTS, "base", "bereft", "new"]
    _, played = established(bots)
    earlier = standings_of(established(bots)[0], dict.fromkeys(BOTS, 0.3), BOTS)
    field = Field(tournament_of(bots), "coch", bots, 0.05, played, earlier, begun={"bereft 1"})
    turns = []
    for _ in range(2):
        turn = turn_in(field, new=60, base=90)
        fixture = field.fixture_for(turn.bot, random.Random(0))
        field.add(fixture)
        turns.append((turn.precedence, fixture.bots))
    assert turns == [
        (Precedence.FIRST_BOARDS, ("base", "new")),
        (Precedence.UNRANKED, ("base", "bereft")),
    ]
