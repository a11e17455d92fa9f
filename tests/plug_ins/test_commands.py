"""Every command works for a game of two seats and for one of three, which arena/ does not know."""

import json
import re
from collections import Counter

import pytest

from tests.execution.dask_cluster import LocalCluster
from tests.support.command import plan_hash_of
from tests.support.plug_ins import SCHNAPSEN_BOT, install_schnapsen, packages_of
from tests.support.sources import PLAIN

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def export(played_cup):
    return played_cup.export()


def boards_of(export, game):
    return [board for board in export[1] if board["game"] == game]


def test_each_bot_has_each_seat_equally_often_on_the_same_cards(export):
    tables = Counter((match["game"], match["tables"]) for match in export[0]["matches"])
    assert tables == {("schnapsen", 2): 6, ("ladder", 6): 1}
    ladders = [board for board in boards_of(export, "ladder") if board["board"] == 0]
    assert len({tuple(board["seats"]) for board in ladders}) == 6
    assert len({json.dumps([deal["hands"] for deal in board["deals"]]) for board in ladders}) == 1
    assert [len(deal["hands"][0]) for deal in ladders[0]["deals"]] == [3, 4, 5]
    deal = boards_of(export, "schnapsen")[0]["deals"][0]
    assert (len(deal["stock"]), "cego" in deal) == (10, False)


def test_only_the_crasher_faults_and_its_forfeit_follows_the_sides_and_options(export):
    forfeits = set()
    for board in export[1]:
        for fault in board["faults"]:
            assert board["seats"][fault["seat"]] == "crasher"
            others = [s for seat, s in enumerate(board["scores"]) if seat != fault["seat"]]
            forfeits.add((board["game"], board["scores"][fault["seat"]]))
            assert board["game"] == "ladder" or others == [4]
    assert forfeits == {("schnapsen", -4), ("ladder", 0)}


def test_verify_gives_the_same_rankings_and_notices_a_changed_stock(played_cup):
    export, rankings = played_cup("export").stdout, played_cup.rankings()
    plan = plan_hash_of(played_cup, "cup")
    verified = played_cup("verify", "-", "--plan", plan, "--format", "json", input=export)
    assert json.loads(verified.stdout)["games"] == rankings["games"]
    assert list(rankings["games"]) == ["ladder", "schnapsen"]
    assert rankings["games"]["schnapsen"][0]["bot"] == "sampler"
    swapped = re.sub(r'"stock":\[("\w+"),("\w+")', r'"stock":[\2,\1', export, count=1)
    assert "line 2" in played_cup("verify", "-", input=swapped, status=1).stderr


def test_replay_tells_a_marriage_and_hides_the_others_draws(played_cup, export):
    board = next(b for b in boards_of(export, "schnapsen") if "marriage" in json.dumps(b))
    whole = played_cup("replay", board["id"]).stdout
    assert whole.startswith("Schnapsen (target = 2), board")
    assert re.search(r">K(.)\*? marriage \1", whole)
    assert "the stock" in whole
    assert "(1) picks up" in whole
    own = played_cup("replay", board["id"], "--seat", 0).stdout
    assert "(0) picks up" in own
    assert "(1) picks up" not in own
    assert "the stock" not in own
    assert "seats 0 to 1" in played_cup.refusal("replay", board["id"], "--seat", 2)


def test_an_audit_finds_that_an_sdk_bot_repeats(played_cup):
    audited = played_cup("audit", "--bot", "sampler", "--bot", "random", "--tables", 1).stdout
    assert re.search(r"random +repeats +2 .*\nsampler +repeats +1 ", audited)


def test_check_compare_and_play(cup):
    assert "checked in ladder, schnapsen (" in cup("check", "passive").stdout
    assert "target = 2" in cup("check", "sampler").stderr
    arguments = ("--seed", 1, "--format", "json", "--by", "points")
    compared = cup("compare", "sampler", "passive", "--game", "Schnapsen", *arguments).stdout
    assert json.loads(compared)["verdict"] == "a"
    cup("replay", json.loads(compared)["costliest"][0]["id"])
    three = cup("compare", "random", "passive", "--game", "ladder", "--max-boards", 30).stdout
    assert "boards of Ladder" in three
    assert "only coch, coinche, cego" in cup.refusal("play", "ladder", "--bot", "greedy")
    cards = "".join(
        f"{rank}{suit}\n" for rank in ["7", "8", "9", "10", "j", "q", "k", "a"] for suit in "shdc"
    )
    for game, fact in (("schnapsen", "Card points: 0, 0"), ("ladder", "Bids:")):
        told = cup("play", game, "--seed", 1, input=f"bid 1\n{cards}" * 20).stdout
        assert fact in told
        assert re.search(r"\n  score +\S+ +\S+", told)


def test_spare_sides_go_to_each_games_own_house_bot(cup):
    text = 'games = ["cego", "ladder"]\nbots = ["passive", "random"]\nboards = 1'
    cup("run", cup.write("few.toml", text))
    header, _ = cup.export()
    cego, ladder = header["matches"]
    assert (cego["bots"][2:], ladder["bots"][2:]) == (["house", "house"], ["house"])
    assert cego["versions"][2] != ladder["versions"][2]
    assert (cup.home / "bots" / ladder["versions"][2] / "any_game.py").exists()
    assert cup("audit", "--bot", "house", "--tables", 1).stdout.count("house  repeats") == 2


def test_search_is_the_house_bot_only_where_the_job_can_afford_it(cup):
    def house_searches(*options, boards=1):
        text = f'games = "ladder"\nbots = ["passive", "random"]\nboards = {boards}'
        cup("run", cup.write("few.toml", text), "--restart", *options)
        header, _ = cup.export()
        return header["matches"][0]["versions"][2] != header["bots"][1]["version"]

    assert house_searches()
    assert not house_searches(boards=200)
    assert not house_searches("--for", "5s")
    question = ("compare", "random", "passive", "--game", "ladder")
    assert "other seats is search.\n" in cup(*question, "--boards", 2).stderr
    assert "is random. For search, which is slower, give --max" in cup(*question).stderr


def test_a_starter_plays_a_plug_ins_game(cup):
    assert "compare ./mine random --game ladder" in cup("new", "mine", "--game", "Ladder").stdout
    assert "checked in ladder (" in cup("check", "./mine").stdout


def test_a_bot_for_none_of_the_contests_games_is_told_what_to_write(cup):
    told = cup("submit", cup.write("lone.py", PLAIN)).stderr
    assert "# Trick Arena games: ladder, schnapsen" in told
    assert "house rules" not in told


def test_a_bots_own_module_does_not_hide_the_games(cup):
    cup.write("twin/bot.toml", 'games = "schnapsen"')
    cup.write("twin/arena_schnapsen.py", "FIRST = 0")
    cup.write(
        "twin/bot.py",
        "from arena_schnapsen import FIRST\nfrom arena.sdk import run\n"
        "run(lambda view: view.sample().legal[FIRST])",
    )
    cup("check", "./twin")


def test_a_bot_reads_the_games_code_and_nothing_beside_it(cup):
    canary = packages_of(cup) / "canary.txt"
    canary.write_text("canary")
    cup.write("spy/bot.toml", 'games = "schnapsen"')
    cup.write("spy/bot.py", f"open({str(canary)!r})")
    assert "PermissionError" in cup("check", "./spy", status=1).stderr
    home = packages_of(cup) / "arena_schnapsen" / "home"
    assert "which bots can read" in cup.refusal("--home", home, "run", "cup.toml")


def test_a_game_that_bots_cannot_load_is_no_fault_of_theirs(cup):
    (packages_of(cup) / "beside.py").write_text("")
    with (packages_of(cup) / "arena_ladder.py").open("a") as file:
        file.write("import beside\n")
    text = 'games = "ladder"\nbots = ["passive", "random"]\nboards = 1'
    failed = cup("run", cup.write("few.toml", text), status=1).stderr
    assert "a bot cannot load the game ladder" in failed
    assert "No module named 'beside'" in failed
    assert "a bot cannot load the game ladder" in cup("play", "ladder", status=1).stderr


def test_on_a_cluster_whose_workers_must_have_the_same_game(arena, tmp_path_factory):
    install_schnapsen(packages_of(arena))
    text = f'games = "schnapsen"\nbots = ["{SCHNAPSEN_BOT}", "random"]\nboards = 3\nseed = 1'
    arena("--home", "here", "run", arena.write("cup.toml", text))
    folder = tmp_path_factory.mktemp("cluster")
    install_schnapsen(folder / "packages")
    with LocalCluster(folder) as cluster:
        without = cluster.worker("without")
        address = cluster.joined("without")
        refused = arena("run", "cup.toml", "--scheduler", cluster.address, status=1).stderr
        assert f"the worker {address} has no game schnapsen, and this run has" in refused
        assert "trick-arena-schnapsen 1.0" in refused
        without.terminate()
        without.wait()
        cluster.worker("with", folder / "packages")
        cluster.joined("with")
        arena("run", "cup.toml", "--scheduler", cluster.address)
    assert arena("export").stdout == arena("--home", "here", "export").stdout


def test_a_game_is_reviewed_against_search(cup):
    cup("compare", "passive", "sampler", "--game", "schnapsen", "--boards", 20, "--seed", 1)
    question = ("passive", "--game", "schnapsen", "--seconds", 3600, "--format", "json")
    review = json.loads(cup("review", *question).stdout)
    assert review["reference"] == "search"
    assert review["phases"]["play"]["interval"][0] > 0
    assert review["costliest"]
