"""A ladder's standings, from uneven play among bots of known strength."""

import random
from itertools import combinations

from arena.records.settings import Entry, Limits, Settings, Tournament
from arena.tournament.formats import standings_of
from benchmarks.made_up import team_match, totals_of

WIN, LOSS = (1, 1), (-1, -1)


def ladder(bots, results):
    entries = tuple(Entry(name, "", "", ("coch",)) for name in sorted(bots))
    settings = Settings(("coch",), 1, {}, None, Limits(), ladder=True)
    tournament = Tournament("t", b"", settings, entries)
    return standings_of(tournament, totals_of(tournament, results), len(results))


def meetings(skills, pairs, chance, boards=20):
    def board(one, other):
        return WIN if chance.gauss(skills[one] - skills[other], 1) > 0 else LOSS

    return [team_match(pair, [board(*pair) for _ in range(boards)]) for pair in pairs]


def field(count=6):
    skills = {f"bot{number}": -0.5 * number for number in range(count)}
    return skills, meetings(skills, [*combinations(skills, 2)] * 3, random.Random(0))


def test_the_order_is_right_although_each_bot_met_other_opponents():
    chance, misplaced = random.Random(0), []
    skills = {f"bot{number:02}": -0.08 * number for number in range(30)}
    for _ in range(5):
        pairs = chance.sample([*combinations(skills, 2)], 200)
        # Some bots meet mostly the strongest, which their plain share of wins would punish.
        pairs += [(top, bot) for top in ("bot00", "bot01") for bot in ("bot05", "bot09")] * 20
        rows = ladder(skills, meetings(skills, pairs, chance)).overall.rows
        misplaced += [abs(row.rank - 1 - int(row.bot[3:])) for row in rows]
        assert [row.rating for row in rows] == sorted((row.rating for row in rows), reverse=True)
    assert sum(misplaced) / len(misplaced) < 1.2
    assert max(misplaced) <= 5


def test_a_lucky_first_match_is_provisional_with_a_wide_range_and_a_strong_bot_climbs():
    skills, results = field()
    worst = []
    for number in range(15):
        results.append(team_match((f"bot{number % 6}", "new"), [LOSS, LOSS]))
        rows = ladder([*skills, "new"], results).overall.rows
        assert [row.bot for row in rows if row.provisional] == ["new"] * (number < 14)
        assert all(0 < row.mu < 60 for row in rows)
        worst.append(next(row.rank_range[1] for row in rows if row.bot == "new"))
    assert (worst[0] >= 4, worst[-1]) == (True, 1)
    assert worst == sorted(worst, reverse=True)


def test_bots_with_no_link_to_the_rest_wait_and_put_no_rank_in_doubt():
    skills, results = field()
    alone = ladder(skills, results)
    apart = team_match(("x", "y"), [WIN] * 40)
    standings = ladder([*skills, "new", "x", "y"], [*results, apart])
    assert standings.overall.rows == alone.overall.rows
    assert standings.overall.rows[0].rank_range == (1, 1)
    assert [each.bot for each in standings.overall.unranked] == ["new", "x", "y"]
    assert standings.matches_played == standings.matches_scheduled


def test_before_any_match_every_bot_waits():
    table = ladder(["a", "b"], []).games["coch"]
    assert (table.rows, [each.bot for each in table.unranked]) == ([], ["a", "b"])
