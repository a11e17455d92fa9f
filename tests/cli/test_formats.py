"""The gauntlet and the knockout through the command, with real bots."""

import csv
import io
import json
import re

import pytest

from tests.support.command import plan_hash_of
from tests.support.sources import LAST_LEGAL, PLAIN, bot

GAUNTLET = 'format = "gauntlet"\nbaselines = "random"\n'
KNOCKOUT = 'format = "knockout"\n'


def verified(arena, name):
    """Check a closed tournament's export against its plan and secret, and return it."""
    plan = plan_hash_of(arena, name)
    secret = arena("close", name, "--seconds", 0).stdout.strip()
    export = arena("export", name).stdout
    checked = arena(
        "verify", "-", "--plan", plan, "--secret", secret, "--format", "csv", input=export
    )
    assert checked.stdout == arena("rankings", name, "--format", "csv").stdout
    return list(map(json.loads, export.splitlines()))


def refusal_without(arena, lines, match):
    header, *boards = lines
    header = header | {"matches": [each for each in header["matches"] if each != match]}
    header["scheduled"] -= 1
    kept = [header, *(board for board in boards if board["match"] != match["id"])]
    return arena("verify", "-", input="\n".join(map(json.dumps, kept)), status=1).stderr


def hands_of(boards, name):
    return sorted(str(each["deals"][0]["hands"]) for each in boards if name in each["seats"])


def test_in_a_gauntlet_the_house_fills_the_table_and_copies_get_the_same_results(arena):
    bots = [arena.write(f"{name}.py", f"# {name}\n{PLAIN}") for name in ("a", "z")]
    file = arena.write("t.toml", f'{GAUNTLET}games = ["coch", "cego"]\nboards = 2\nbots = {bots}')
    arena("run", file)
    header, *boards = lines = verified(arena, "t")
    assert [m["bots"] for m in header["matches"] if m["game"] == "cego"] == [
        [name, "random", "house", "house"] for name in "az"
    ]
    a, z = ([each["deals"] for each in boards if name in each["seats"]] for name in "az")
    assert a == z
    assert "has z and random" in refusal_without(arena, lines, header["matches"][-1])


def test_a_version_that_comes_after_a_gauntlet_began_never_meets_the_deals_that_were_shown(arena):
    for name in ("a", "b"):
        arena("submit", arena.write(f"{name}.py", f"# {name}\n{PLAIN}"), "--owner", name)
    arena("run", arena.write("t.toml", f'{GAUNTLET}games = "coch"\nboards = 3'))
    shown = hands_of(arena.export()[1], "a")
    assert hands_of(arena.export()[1], "b") == shown
    arena("submit", arena.write("b.py", LAST_LEGAL), "--owner", "b")
    arena("run", "t.toml")
    _, *boards = verified(arena, "t")
    assert hands_of(boards, "a") == shown
    assert set(hands_of(boards, "b")).isdisjoint(shown)


def test_marks_come_from_the_gauntlet_and_no_disqualification_changes_them(arena):
    arena("submit", arena.write("plain.py", PLAIN), "--owner", "plain")
    arena("submit", arena.write("last.py", LAST_LEGAL), "--owner", "last")
    arena.write("old/winner.py", bot(start="sys.exit(1)"))
    baselines = 'baselines = ["passive", { bot = "old/winner.py", name = "champion-2030" }]'
    arena("run", arena.write("t.toml", f'seed = 1\ngames = "coch"\nrounds = 3\n{baselines}'))

    def marks():
        graded = arena("grades")
        rows = csv.DictReader(io.StringIO(graded.stdout.lstrip("\ufeff")))
        row = next(row for row in rows if row["owner"] == "last")
        return row["baselines_beaten"], "undecided against passive" in row["note"], graded.stderr

    beaten, is_undecided, told = marks()
    assert "champion-2030" in beaten
    assert is_undecided == ("passive" in arena.rankings().get("undecided", {}).get("last", ()))
    assert not is_undecided or "it is undecided whether these beat a baseline" in told
    arena("disqualify", "plain", "--reason", "Copied.")
    assert marks()[:2] == (beaten, is_undecided)
    header, *_ = lines = verified(arena, "t")
    later = next(m for m in header["matches"] if m.get("gauntlet") and m["round"] == 1)
    first = next(m for m in header["matches"] if m.get("gauntlet") and m["bots"] == later["bots"])
    assert "the gauntlet lacks the match before" in refusal_without(arena, lines, first)


def test_a_knockout_takes_the_versions_that_were_ranked_and_prints_its_bracket(arena):
    arena("submit", arena.write("mine.py", PLAIN))
    games = 'games = ["coch", "cego"]\nboards = { coch = 8, cego = 1 }\n'
    bots = 'bots = ["mine", "heuristic", "greedy", "passive"]'
    arena("run", arena.write("final.toml", games + bots))
    ranked = {each["name"]: each["version"] for each in arena.export()[0]["bots"]}
    order = [row["bot"] for row in arena.rankings()["overall"]]
    arena("submit", arena.write("mine.py", LAST_LEGAL))
    done = arena("run", arena.write("cup.toml", f'{KNOCKOUT}{games}seeding = "final"'))
    assert re.search(r"(?s)Semi-finals\n.* beat .*Third place\n.*Final\n.*Places\n", done.stdout)
    assert "Luck plays a large part in a knockout" in done.stdout
    assert "no match is missing" in arena("run", "cup.toml").stderr
    header, *_ = lines = verified(arena, "cup")
    assert header["settings"]["seeds"] == order
    assert {each["name"]: each["version"] for each in header["bots"]} == ranked
    assert {m["bots"].count("house") for m in header["matches"] if m["game"] == "cego"} == {2}
    assert [row["rank"] for row in arena.rankings()["overall"]] == [1, 2, 3, 4]
    assert "round 0 lacks the match" in refusal_without(arena, lines, header["matches"][0])


def test_a_tie_between_copies_goes_to_further_boards_and_then_to_the_better_seed(arena):
    bots = 'bots = [{ bot = "passive", name = "copy", grid = { "--n" = [1, 2] } }]'
    done = arena("run", arena.write("t.toml", f'{KNOCKOUT}games = "coch"\nboards = 1\n{bots}'))
    assert re.search(r"\(1\) beat copy-n-\d \(2\), 50% to 50%, level, so the higher", done.stdout)
    header, *boards = verified(arena, "t")
    assert len(header["matches"]) == 3
    header["settings"]["seeds"].reverse()
    forged = "\n".join(map(json.dumps, [header, *boards]))
    assert "not those that the secret draws" in arena("verify", "-", input=forged, status=1).stderr


@pytest.mark.slow
def test_a_slow_bot_is_named_and_its_short_matches_pass_verify(arena):
    bots = [arena.write(f"quick{n}.py", f"# {n}\n{PLAIN}") for n in range(4)]
    bots.append(arena.write("slow.py", bot(act="time.sleep(0.05)")))
    done = arena(
        "run", arena.write("t.toml", f'games = "coch"\nboards = 50\nbots = {bots}'), "--for", "20s"
    )
    assert "slow is slow: about" in done.stderr
    header, *_ = verified(arena, "t")
    assert {m.get("boards", 50) < 10 for m in header["matches"] if "slow" in m["bots"]} == {True}


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (KNOCKOUT + "rounds = 2", 'rounds: a knockout has no use for this key.*"round-robin"'),
        (KNOCKOUT + "settle = 1", "settle: a knockout has no use"),
        (KNOCKOUT + 'baselines = "random"', "baselines: a knockout has no use"),
        (KNOCKOUT + "top = 8", 'top: .* Add, say, `seeding = "final"`'),
        (KNOCKOUT + 'seeding = "x"\ntop = 1', "top: .* For example: top = 8"),
        ('seeding = "final"', 'a round-robin has no use.*format = "knockout"\n  seeding = "final"'),
        (GAUNTLET + "top = 8", "top: a gauntlet has no use"),
        ('bots = [{ bot = "random", grid = [1] }]', "grid: expected a table.* For example"),
        ('bots = [{ bot = "random", grid = { a = [] } }]', "'a' needs a list"),
        ('bots = [{ bot = "random", grid = { a = [[1]] } }]', "'a' needs a list"),
        (
            f"bots = [{{ bot = 'x', grid = {{ a = {[*range(40)]}, b = {[*range(40)]} }} }}]",
            "1,000 bots",
        ),
    ],
)
def test_a_key_that_makes_no_sense_is_refused_with_an_example(arena, lines, told):
    assert re.search(told, arena.refusal("run", arena.write("t.toml", lines)), re.DOTALL)


def test_a_seeded_bot_that_only_shares_a_bundled_bots_name_plays_with_its_own_files(arena):
    games = 'games = "coch"\nboards = 2\n'
    arena.write("greedy.py", LAST_LEGAL)
    arena("run", arena.write("final.toml", games + 'bots = ["./greedy.py", "passive"]'))
    ranked = arena.export()[0]["bots"]
    arena("run", arena.write("cup.toml", f'{KNOCKOUT}{games}seeding = "final"'))
    assert arena.export()[0]["bots"] == ranked
