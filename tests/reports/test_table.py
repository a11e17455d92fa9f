"""The table that a terminal shows, and the sentences round it."""

import random
import re
from itertools import combinations

import pytest
from click import unstyle

from arena.cli.tables import as_text
from arena.cli.terminal import Screen, columns_in
from arena.reports.columns import short_labels
from arena.reports.sentences import too_little_play, who_is_level
from tests.reports.made_up import match, report_on


@pytest.fixture(autouse=True)
def takes_colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")


def contest(names, **keys):
    """A graded field in two games, with faults, owners and two baselines."""
    chance, results = random.Random(0), []
    for game in ("coch", "coinche"):
        for (upper, one), (lower, other) in combinations(enumerate(names), 2):
            won = chance.randrange(8, 12) + (lower - upper) // 3
            results.append(match(one, other, won, 20, 10, game, faults=upper % 3))
    owner = "Benedict Okonkwo-Hartley and Chen Wei"
    return report_on(results, ["idle"], owner, baselines=(names[1], names[-1]), **keys)[0]


@pytest.fixture(scope="module", params=[{}, {"ladder": True}, {"settle": 3, "margin": 0.01}])
def long_named(request):
    names = [f"sixteen-chars-{number:02}" for number in range(25)]
    return names, contest(names, **request.param)


@pytest.mark.parametrize("screen", [Screen(), Screen(80, True), Screen(120, True)])
def test_a_contest_fits_with_whole_names_of_16_characters(screen, long_named):
    names, report = long_named
    lines = unstyle(as_text(report, screen)).splitlines()
    assert max(map(len, lines)) <= screen.width
    heading = lines[lines.index("Overall") + 1].split()
    assert [word for word in heading if word in ("rank", "bot", "rating", "range", "faults")] == [
        *("rank", "bot", "rating", "range", "faults")
    ]
    for name in names:
        assert sum(bool(re.match(rf" *\d+  {name} .*\d\.\d\d ± \d", line)) for line in lines) == 3


@pytest.mark.parametrize("stem", ["cs4100-fall-2031-" * 4, "名前" * 14])
def test_longer_names_are_shortened_to_fit_and_still_differ(stem):
    names = [f"{stem}-{number}-bot" for number in range(4)]
    lines = as_text(contest(names), Screen()).splitlines()
    rows = [line for line in lines[lines.index("Overall") :] if "±" in line][:4]
    assert max(map(columns_in, rows)) <= 80
    assert len({row.split()[1] for row in rows}) == 4


@pytest.mark.parametrize("width", [6, 10, 16])
def test_short_labels_differ(width):
    names = [
        f"{a}-a-long-shared-middle-{b}-and-an-end-{c}" for a in "xy" for b in "12" for c in "pq"
    ]
    labels = short_labels([*names, "short"], width)
    assert len(set(labels.values())) == 9
    assert max(map(len, labels.values())) <= width
    assert labels["short"] == "short"


def test_rules_set_the_groups_apart_and_a_pipe_gets_no_colour_or_bar():
    report, _ = report_on(
        [match("a", "b", 50, 0, 49), match("a", "c", 90, 0, 10), match("b", "c", 90, 0, 10)]
    )
    plain, coloured = as_text(report, Screen()), as_text(report, Screen(80, True))
    starts = [line.split()[0][:1] for line in plain.splitlines()[1:7]]
    assert starts == ["r", "-", "1", "2", "-", "3"]
    assert "faults" not in plain.splitlines()[1]
    assert ("\x1b" in plain, "●" in plain) == (False, False)
    assert ("\x1b" in coloured, coloured.count("●")) == (True, 3)
    wide = as_text(report, Screen(), wide=True).splitlines()[1]
    assert all(word in wide for word in ("mean score", "group", "faults", "boards", "sigma"))


def test_an_unfinished_table_says_so_first_and_ranks_no_bot_without_a_board():
    report, _ = report_on([match("a", "b", 3, 0, 1)], idle=["c", "d"], unplayed=5)
    text = as_text(report, Screen())
    assert text.startswith("Unfinished: 1 of 6 matches at ")
    assert "Each of these is unranked, since it has no results yet: c, d." in text
    assert [row.bot for row in report.overall.rows] == ["a", "b"]


def test_a_cut_between_two_close_bots_is_named():
    report, _ = report_on(
        [match("a", "b", 54, 0, 46), match("b", "c", 55, 0, 45), match("a", "c", 62, 0, 38)]
    )
    assert [*who_is_level(report.overall)] == [
        "Not yet separated: a and b (about 2 more rounds should decide).",
        "A line divides these, but their order could still be luck: b and c.",
    ]


def test_a_large_table_gives_a_groups_ranks_in_place_of_its_names():
    report, _ = report_on([match(*pair, 5, 0, 5) for pair in combinations("abcdefg", 2)])
    assert [*who_is_level(report.overall)] == ["Not yet separated: ranks 1 to 7."]


def test_too_little_play_is_said_with_how_much_more_would_do():
    def said(times):
        results = [match(*pair, 6 * times, 0, 4 * times) for pair in combinations("abcd", 2)]
        return too_little_play(report_on(results)[0].standings)

    times = int(re.search(r"About (\d+) times as many boards, or \d+ rounds more,", said(1))[1])
    assert said(times) is None
    assert said(times // 4)
    equal = report_on([match("a", "b", 0, 50, 0)])[0].standings
    assert too_little_play(equal).endswith("some bots may be equal.")
    begun = report_on([match("a", "b", 0, 1, 0)], idle=["c"], unplayed=2)[0].standings
    assert too_little_play(begun).endswith("It would take at least the rest of the round.")


def test_a_ladder_says_that_it_is_one_and_what_provisional_means():
    text = as_text(report_on([match("a", "b", 3, 0, 1)], ladder=True)[0], Screen())
    assert text.startswith("This is a ladder")
    assert "A provisional bot has played too little" in text


def test_a_matrix_whose_names_do_not_fit_has_numbers():
    names = [f"sixteen-chars-{number:02}" for number in range(12)]
    report, totals = report_on([match(*pair, 3, 0, 1) for pair in combinations(names, 2)])
    meetings = {bot: its.meetings() for bot, its in totals["coch"].items()}
    lines = as_text(report._replace(head_to_head={"coch": meetings}), Screen()).splitlines()
    assert max(map(len, lines)) <= 80
    assert ["2", names[1], "25", *["75"] * 10] in [line.split() for line in lines]
