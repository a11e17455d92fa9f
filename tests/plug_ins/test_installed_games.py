"""What is installed is listed, cannot break the rest, and may change or go away."""

import re
import shutil
from pathlib import Path

import pytest

import arena as package
from tests.support.plug_ins import install, install_schnapsen, ladder_source, packages_of, register

SMALL = 'bots = ["passive", "random"]\nboards = 1\nseed = 1'


def test_games_lists_seats_options_and_origin(played_cup):
    listed = played_cup("games").stdout
    for row in (
        r"coinche +Coinche +4: 0\+2 v 1\+3 +1 +target, deals +trick-arena \d",
        r"cego +Cego +4, each alone +1 +deals +trick-arena \d",
        r"schnapsen +Schnapsen +2, each alone +1 +target +trick-arena-schnapsen 1.0",
        r"target: the total that ends a board \(a whole number from 1 to 10,000; default 2000\)",
    ):
        assert re.search(f"^{row}", listed, re.M), listed


@pytest.mark.slow
def test_broken_plug_ins_give_one_warning_each_and_change_no_default(arena):
    arena("--home", "plain", "run", arena.write("cup.toml", SMALL))
    folder = packages_of(arena)
    install_schnapsen(folder)
    install(folder, "broken", "print('noise')\nimport nothing_of_that_name")
    install(folder, "quits", "raise SystemExit(3)")
    install(folder, "cego", ladder_source().replace('"ladder"', '"cego"'), package="a-usurper")
    install(folder, "other", ladder_source())
    install(
        folder,
        "seven",
        ladder_source().replace("(2,))", "(2, 3, 4, 5, 6))").replace("ladder", "seven"),
    )
    register(folder, "z-copy", schnapsen="arena_schnapsen:GAME", number="math:pi")
    warnings = re.findall(
        r"Warning: the game (\w+) of the package (\S+)", arena("run", "cup.toml").stderr
    )
    assert sorted(name for name, _ in warnings) == [
        *("broken", "cego", "number", "other", "quits", "schnapsen", "seven")
    ]
    assert {("cego", "a-usurper"), ("schnapsen", "z-copy")} < set(warnings)
    exported = arena("export").stdout
    del arena.environment["PYTHONPATH"]
    assert exported == arena("--home", "plain", "export").stdout


@pytest.mark.parametrize("house", ["heuristic", "/no/such/bot.py"])
def test_a_house_bot_that_cannot_play_fails_the_check(arena, house):
    source = ladder_source().replace("rules=1,", f"rules=1, house_bot={house!r},")
    install(packages_of(arena), "ladder", source)
    assert "`house_bot` must be" in arena("games", "--check", "ladder", status=1).stderr


@pytest.mark.parametrize(
    ("in_init", "complaint"),
    [
        ("self.holders = [hand[0] in GAME.pack.cards[:3] for hand in self.hands]", "is leaked"),
        ("self.order = self.order._replace(strength={c: -s for c, s in strength})", "contradict"),
    ],
    ids=["a noted fact", "an order of its own"],
)
def test_the_check_finds_what_a_deal_does_as_it_begins(arena, in_init, complaint):
    mistake = f"""
class Mistaken(GAME.new_deal):
    holders = ()

    def __init__(self, context):
        super().__init__(context)
        strength = self.order.strength.items()
        {in_init}

    def face_up(self):
        return {{"holders": self.holders}}

GAME = GAME._replace(new_deal=Mistaken)
"""
    install(packages_of(arena), "ladder", ladder_source() + mistake)
    assert complaint in arena("games", "--check", "ladder", status=1).stderr


def test_code_that_changes_under_the_same_version_is_noticed(cup):
    board = cup("boards", "--game", "ladder").stdout.splitlines()[2].split()[0]
    changed = ladder_source().replace('"Tricks", taken', '"Tricks", [2 * n for n in taken]')
    (packages_of(cup) / "arena_ladder.py").write_text(changed)
    cause = "the installed ladder referees a stored board differently"
    assert cause in cup("replay", board).stderr
    more = "rounds = 2" + (cup.folder / "cup.toml").read_text()
    assert cause in cup.refusal("run", cup.write("cup.toml", more))
    (packages_of(cup) / "arena_ladder.py").write_text(
        changed.replace("bid {tricks}", "say {tricks}")
    )
    assert cause in cup.refusal("audit", "--bot", "passive", "--tables", 1)


def test_a_games_digest_is_of_the_code_that_was_loaded(cup):
    script = f"""
        from arena.games import GAMES
        from arena.execution.cluster.versions import game_release
        list(GAMES)
        open({str(packages_of(cup) / "arena_ladder.py")!r}, "a").write("# Changed.")
        print(game_release("ladder"))
    """
    untouched = script.replace("open(", "# ")
    before = cup.patched(untouched, "bots").stdout.splitlines()[0]
    assert cup.patched(script, "bots").stdout.splitlines()[0] == before
    assert cup.patched(untouched, "bots").stdout.splitlines()[0] != before


def test_a_folder_in_a_checkout_is_a_game(arena):
    copy = shutil.copytree(Path(package.__file__).parent, packages_of(arena) / "arena")
    (copy / "games/ladder").mkdir()
    (copy / "games/ladder/__init__.py").write_text(ladder_source())
    assert re.search(r"^ladder .* trick-arena ", arena("games").stdout, re.M)


def uninstall(cup):
    shutil.rmtree(packages_of(cup) / "arena_ladder-1.0.dist-info")
    return "the game ladder is not installed. It needs the package arena-ladder."


def raise_the_rules(cup):
    source = ladder_source().replace("rules=1", "rules=2").replace("5 if bid", "10 if bid")
    (packages_of(cup) / "arena_ladder.py").write_text(source.replace("score=0", "score=-9"))
    return "ladder was played under rules 1, which are older than the installed rules 2."


@pytest.mark.parametrize("change", [uninstall, raise_the_rules])
@pytest.mark.slow
def test_old_records_are_shown_and_ranked_or_refused_by_name(cup, change):
    export, rankings = cup("export").stdout, cup.rankings()
    board = cup("boards", "--game", "ladder").stdout.splitlines()[2].split()[0]
    cause = change(cup)
    stale = "import arena.store.results as r; r.Results.stored_standings = lambda _: (None, False)"
    assert cup.patched(stale, "rankings", "--format", "csv").stdout.count("ladder,") == 3
    assert cup.rankings()["games"] == rankings["games"]
    assert cup("export").stdout == export
    shown = cup("replay", board)
    assert cause in shown.stderr
    assert re.search(r"moves: \d: bid \d.*\n  points: ", shown.stdout)
    assert cause in cup.refusal("replay", board, "--seat", 0, "--lines")
    assert cause in cup("verify", "-", input=export, status=2).stderr
    assert cause in cup("audit", "--bot", "passive", "--tables", 1).stderr
    cup("report", "--out", "site")
    assert cause in (cup.folder / "site/rules/ladder.html").read_text()
    assert cause in (cup.folder / f"site/boards/{board}.html").read_text()
    more = "rounds = 2" + (cup.folder / "cup.toml").read_text()
    assert cause in cup.refusal("run", cup.write("cup.toml", more))


@pytest.mark.slow
def test_a_finished_tournament_stays_finished_under_new_rules_until_it_is_restarted(cup):
    before = cup("run", "cup.toml")
    raise_the_rules(cup)
    assert "no match is missing" in before.stderr
    assert before.stderr.endswith(cup("run", "cup.toml").stderr)
    text = 'games = "ladder"\n' + SMALL
    cup("run", cup.write("cup.toml", text), "--restart")
    header, boards = cup.export()
    assert {board["rules"] for board in boards} == {header["games"][0]["rules"]} == {2}
    cup("verify", "-", input=cup("export").stdout)


def test_a_bundled_game_under_new_rules_is_refused_by_name(arena):
    arena("run", arena.write("cup.toml", 'games = "coch"\n' + SMALL))
    export = arena("export").stdout
    newer = "import arena.games.coch as coch; coch.GAME = coch.GAME._replace(rules=2)"
    cause = "coch was played under rules 1"
    arena.write("cup.toml", 'games = "coch"\nrounds = 2\n' + SMALL)
    assert cause in arena.patched(newer, "run", "cup.toml", status=2).stderr
    assert cause in arena.patched(newer, "verify", "-", input=export, status=2).stderr
    assert arena.patched(newer, "export").stdout == export


def test_a_game_gives_its_own_reason_when_it_has_no_encoding(cup):
    script = """
        from pettingzoo.test import api_test
        from arena.rl import make_env
        api_test(make_env("schnapsen"), num_cycles=100)
        try:
            make_env("ladder")
        except Exception as error:
            print(error)
    """
    assert "the game ladder has no encoding" in cup.patched(script, "games").stdout


@pytest.mark.slow
def test_a_search_that_knew_only_the_bundled_games_is_not_entered_in_more(arena):
    install_schnapsen(packages_of(arena))
    earlier = """
        from arena import bundled
        bots = bundled.bundled_bots()
        bundled.bundled_bots = lambda: bots | {"search": bots["greedy"]}
        bundled.ANY_GAME_BOTS = ("passive", "random")
    """
    text = 'games = ["coch", "schnapsen"]\nbots = ["search", "random", "passive"]\nboards = 1'
    arena.patched(earlier, "run", arena.write("cup.toml", text))
    before = arena("export").stdout
    assert "search has changed since this tournament began" in arena("run", "cup.toml").stderr
    assert arena("export").stdout == before
    assert {row["bot"] for row in arena.rankings()["games"]["schnapsen"]} == {"random", "passive"}
