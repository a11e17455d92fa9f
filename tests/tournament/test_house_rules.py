"""House rules reach the engine, the bots, the records and the pages, and cannot be changed."""

import json

import pytest

from arena.engine import Option
from arena.engine.options import house_rules_of
from arena.errors import InputError
from arena.games import GAMES
from arena.sdk import play_table
from arena.tournament.file import read_tournament
from tests.support.command import Arena
from tests.support.sources import at_request

SAMPLING = """
from arena.sdk import run

def act(view):
    if view.deal_number == 0 and len(view.tricks) == 1:
        sample = view.sample()
        print(view.game, view.options, sample.options == sample.view().options == view.options)
    return "solo" if "solo" in view.legal else view.legal[len(view.moves) == 0]

run(act)
"""
CUP = """
games = ["coinche", "cego"]
bots = ["./sampling.py", "./crashing.py"]
boards = 2
seed = 1
[rules.coinche]
target = 1000
[rules.cego]
deals = 8
"""


@pytest.fixture(scope="module")
def cup(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("house-rules"))
    arena.write("sampling.py", SAMPLING)
    arena.write("crashing.py", at_request(70, "sys.exit(1)"))
    arena("run", arena.write("cup.toml", CUP))
    return arena


def test_they_decide_a_boards_length_and_the_forfeit(cup):
    header, boards = cup.export()
    assert header["settings"]["rules"] == {"coinche": {"target": 1000}, "cego": {"deals": 8}}
    forfeits = set()
    for board in boards:
        points = [deal["points"] for deal in board["deals"]]
        if board["game"] == "coinche":
            before, after = (
                max(map(sum, zip(*part, strict=True))) for part in (points[:-1], points)
            )
            assert before < 1000 <= after
        else:
            assert len(points) == 8
            forfeits |= {board["scores"][fault["seat"]] for fault in board["faults"]}
    assert max(forfeits) == -480


def test_they_reach_hello_the_sdk_and_its_sampler(cup):
    logs = cup("logs", "sampling").stdout
    assert "coinche {'target': 1000, 'deals': None} True" in logs
    assert "cego {'deals': 8} True" in logs
    board = cup.export()[1][0]["id"]
    hello = cup("replay", board, "--seat", 0, "--lines").stdout.splitlines()[0]
    assert json.loads(hello)["options"] == {"target": 1000}
    assert cup("replay", board).stdout.startswith("Coinche (target = 1000), board")


def test_verify_referees_by_them(cup):
    export = cup("export").stdout
    assert "Cego (deals = 8)" in cup("verify", "-", input=export).stdout
    for old, new, complaint in (
        ('"deals":8', '"deals":5', "goes on after deal 4"),
        ('"target":1000', '"target":2000', "line 1"),
        ('"deals":8', '"deals":"many"', "line 1"),
    ):
        forged = export.replace(old, new, 1)
        assert complaint in cup("verify", "-", input=forged, status=1).stderr


def test_the_rule_page_gives_them(cup):
    cup("report", "--out", "site", "--replays", 1)
    page = (cup.folder / "site/rules/cego.html").read_text()
    assert "<code>deals = 8</code>" in page
    assert "A fault scores -480" in page


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("deals = 8", "deals = 6", "rules.cego.deals: it was 8 when this tournament began"),
        ("deals = 8", "", "rules.cego.deals: it was 8 when this tournament began, and is now 4"),
        ("target = 1000", "deals = 3", "rules.coinche.target: it was 1000"),
    ],
)
def test_a_change_under_stored_results_is_refused(cup, old, new, complaint):
    refusal = cup.refusal("run", cup.write("other/cup.toml", CUP.replace(old, new)))
    assert complaint in refusal
    assert "--restart" in refusal


def rules_in(tmp_path, text):
    (tmp_path / "cup.toml").write_text(text)
    return read_tournament(tmp_path / "cup.toml").settings.rules


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("[Rules.COINCHE]\nTarget = 1000.0", {"coinche": {"target": 1000}}),
        ('rules.cego.deals = 8\n[rules."Cöch"]', {"cego": {"deals": 8}}),
        ("[rules.coinche]\ntarget = 2000\n[rules.cego]\ndeals = 4", {}),
        ('games = "coch"\n[rules.cego]\ndeals = 8', {}),
    ],
)
def test_spelling_and_defaults_make_no_difference(tmp_path, text, rules):
    assert rules_in(tmp_path, text) == rules


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (
            "[rules.coinche]\ntraget = 1",
            "rules.coinche: unknown option 'traget'. Did you mean 'target'",
        ),
        ("[rules.cego]\ntarget = 5", "Choose from: deals"),
        ("[coinche]\ntarget = 5", r"as in \[rules.coinche\]"),
        ("[rules.coinch]", "Did you mean 'coinche'"),
        ("[rules.cego]\ndeals = 0", "from 1 to 100. The nearest is 1."),
        ("[rules.cego]\ndeals = 1e400", "The nearest is 100."),
        ("[rules.cego]\ndeals = 7.6", "The nearest is 8."),
        ('[rules.cego]\ndeals = "8"', "The nearest is 8."),
        ("[rules.cego]\ndeals = true", "must be a whole number"),
        ("[rules.cego]\ndeals = nan", "must be a whole number"),
        ("[rules.cego]\ndeals = 2\nDeals = 3", "given twice"),
        ("[rules.coinche]\ntarget = 2000\ndeals = 8", "deals takes the place of target"),
        ("[rules.coch]\ndeals = 2", "coch has no options"),
        ("target = 1000", r"belongs under a \[rules.coinche\] line"),
        ("[rules]\ndeals = 8", r"belongs under a \[rules.coinche\] or \[rules.cego\] line"),
        ("[rules.cego]\nseed = 1", "belongs at the top"),
        ("[rules]\ncego = 8", r"a table, under a \[rules.cego\] line"),
    ],
)
def test_a_wrong_key_or_value_is_refused_with_the_nearest_right_one(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        rules_in(tmp_path, text)


def test_words_and_switches():
    options = {
        "lead": Option("", ("eldest", "dealer"), "eldest"),
        "slam": Option("", (False, True)),
    }
    game = GAMES["coch"]._replace(options=options)
    assert house_rules_of(game, {"lead": "Dealer", "slam": True}) == {
        "lead": "dealer",
        "slam": True,
    }
    for given, hint in (
        ({"lead": "deeler"}, "Did you mean 'dealer'"),
        ({"slam": 1}, "must be false or true"),
        ({"slam": "true"}, "no quotes"),
    ):
        with pytest.raises(InputError, match=hint):
            house_rules_of(game, given)


def test_a_fixed_number_of_coinche_deals_ignores_the_target():
    seen = set()

    def slam(view):
        seen.add((view.deal_number, max(view.totals) >= 2000))
        return "slam S" if "slam S" in view.legal and view.seat == 0 else view.legal[0]

    assert play_table("coinche", [slam] * 4, options={"deals": 8}) == [(-1, 1, -1, 1)]
    assert max(seen) == (7, True)
    with pytest.raises(ValueError, match="The nearest is 100"):
        play_table("coinche", [slam] * 4, options={"deals": 101})
