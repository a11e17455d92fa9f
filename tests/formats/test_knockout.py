"""The knockout's bracket, with a scripted executor."""

import pytest
from msgspec.structs import replace

from arena.errors import InputError
from arena.rating.bracket import bracket_of, open_ties
from arena.rating.totals import Against, BotTotals, Counts, Tally, Totals
from arena.records.settings import Disqualified, Limits, Settings
from arena.tournament.formats import standings_of
from tests.support.scripted import ScriptedExecutor

KNOCKOUT = 'format = "knockout"\n'
BOTS = [f"bot{number}" for number in range(1, 11)]
# The better bot wins every board.
STRENGTHS = {bot: -20 * number for number, bot in enumerate(BOTS)}


def executor():
    return ScriptedExecutor(2, STRENGTHS)


def seeded(cup, top, **options):
    if not cup.runtime.database.execute("SELECT 1 FROM tournaments").fetchone():
        cup.run(cup.file('baselines = "random"', BOTS, "final"), executor())
    file = cup.file(f'{KNOCKOUT}seeding = "final"\ntop = {top}', bots=())
    return cup.run(file, executor(), **options)


def places(standings):
    return [(row.bot, row.rank) for row in standings.overall.rows]


def test_the_first_eight_of_a_tournament_meet_so_that_the_best_come_last(cup):
    schedule, standings = seeded(cup, 8)
    quarters, semis, third, final = standings.bracket.in_order()
    numbers = [[int(bot[3:]) for bot in tie.bots] for tie in quarters.ties]
    assert numbers == [[1, 8], [4, 5], [2, 7], [3, 6]]
    assert [tie.bots for tie in semis.ties] == [("bot1", "bot4"), ("bot2", "bot3")]
    assert (third.ties[0].winner, final.ties[0].winner, len(schedule)) == ("bot3", "bot1", 8)
    assert places(standings) == list(zip(BOTS, [1, 2, 3, 4, 5, 5, 5, 5], strict=False))


@pytest.mark.parametrize(
    ("top", "byes", "ranks"),
    [(5, BOTS[:3], [1, 2, 3, 4, 5]), (3, BOTS[:1], [1, 2, 3]), (2, [], [1, 2])],
)
def test_the_best_seeds_get_the_byes(cup, top, byes, ranks):
    standings = seeded(cup, top)[1]
    assert sorted(t.winner for t in standings.bracket.stages[0].ties if t.by == "bye") == byes
    assert places(standings) == list(zip(BOTS, ranks, strict=False))


def test_a_stopped_knockout_places_only_the_losers_and_keeps_its_seeds(cup):
    standings = seeded(cup, 8, stop_after=4)[1]
    assert places(standings) == [(bot, 5) for bot in BOTS[4:8]]
    assert {each.bot for each in standings.overall.unranked} == {*BOTS[:4]}
    cup.run(cup.file("", BOTS[:0:-1], "final"), executor())  # The winner has left the seeding.
    assert places(seeded(cup, 8)[1])[0] == ("bot1", 1)


def test_with_no_seeding_the_draw_comes_from_the_secret(cup):
    def seeds(name, seed):
        file = cup.file(f"{KNOCKOUT}seed = {seed}", BOTS, name)
        standings = cup.run(file, executor())[1]
        assert standings.overall.rows[0].bot == "bot1"
        return standings.bracket.seeds

    assert seeds("one", 1) == seeds("again", 1) != seeds("other", 2)


def test_a_seeding_must_have_been_run(cup):
    with pytest.raises(InputError, match=r"cup\.toml: seeding: "):
        cup.run(cup.file(f'{KNOCKOUT}seeding = "final"'), executor())


@pytest.mark.parametrize(
    ("first", "second", "winner", "by"),
    [
        ((1, 60, 40), (1, 1, 3), "a", "boards"),  # Each game counts the same.
        ((1, 75, 25), (1, 1, 3), None, None),
        ((2, 150, 50), (1, 0, 4), None, None),
        ((2, 150, 50), (2, 3, 5), "b", "further boards"),
        ((2, 5, 5), (2, 5, 5), None, None),
        ((3, 5, 5), (3, 5, 5), "b", "seed"),
    ],
)
def test_a_tie_covers_all_games_and_a_level_one_goes_on(first, second, winner, by):
    settings = replace(Settings(("one", "two"), 1, {}, None, Limits()), seeds=("b", "a"))
    games = {
        game: {"b": BotTotals(against={"a": Against(matches, won + lost, won, 0, lost)})}
        for game, (matches, won, lost) in zip(settings.games, (first, second), strict=True)
    }
    bracket = bracket_of(settings, Totals(Counts(), games))
    (tie,) = bracket.stages[0].ties
    assert (tie.winner, tie.by, [*open_ties(bracket)]) == (winner, by, [] if by else [("b", "a")])


def test_a_disqualified_champion_leaves_the_bracket_as_played_and_the_others_move_up(cup):
    played = seeded(cup, 4)[1].bracket
    results = cup.last_run.state.results
    tally = Tally(results.tournament, ["bot1"])
    for result in results.counting():
        tally.add(result)
    barred = [Disqualified("bot1", "", "Copied.", "")]
    standings = standings_of(results.tournament, tally.totals, 4, barred)
    assert standings.bracket == played
    assert places(standings) == [("bot2", 1), ("bot3", 2), ("bot4", 3)]


def test_a_bot_that_was_left_out_for_a_while_gets_its_seed_back(cup):
    seeded(cup, 4)
    without = [bot for bot in BOTS if bot != "bot2"]
    cup.run(cup.file(f'{KNOCKOUT}seeding = "final"\ntop = 4', without), executor())
    assert seeded(cup, 4)[1].bracket.seeds == tuple(BOTS[:4])
