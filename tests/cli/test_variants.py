"""One bot's files, started with different arguments."""

import json
import re

import pytest

from arena.bots.bot_ref import BotRef
from arena.errors import InputError
from arena.tournament.file import read_tournament
from tests.support.sources import bot

pytestmark = pytest.mark.slow

ECHO = bot(start="import random; say(json.dumps(sys.argv[1:]), random.random.__name__)")
CUP = 'games = ["coch"]\nboards = 2\nseed = 1\nbots = [{}]\n'


def arguments_of(arena, name):
    [told] = set(re.findall(r"\| (\[.*\])", arena("logs", name).stdout))
    return json.loads(told)


def variants_in(tmp_path, text):
    (tmp_path / "cup.toml").write_text(text)
    return read_tournament(tmp_path / "cup.toml").variants


def test_each_variant_gets_its_arguments_and_plays_again_only_if_they_change(arena):
    arena.write("random.py", ECHO)  # A lone file may hide a module's name, with arguments too.
    bots = """{{ bot = "random.py", name = "deep", args = ["--depth", "{}", "a b; $HOME"] }},
        {{ bot = "random.py", name = "plain" }}, "passive" """
    arena("run", arena.write("cup.toml", CUP.format(bots.format(3))))
    assert arguments_of(arena, "deep") == ["--depth", "3", "a b; $HOME"]
    assert arguments_of(arena, "plain") == []
    arena("run", arena.write("cup.toml", CUP.format(bots.format(4))))
    assert arguments_of(arena, "deep")[1] == "4"
    assert arena.stored_matches() == 3 + 2
    assert re.findall(r"--depth (\d) 'a b", arena("bots", "deep").stdout) == ["4", "3"]
    as_in_compare = arena.write("cup.toml", CUP.format('"random.py --depth 3", "passive"'))
    assert "Give arguments in a variant" in arena.refusal("run", as_in_compare)


def test_variants_are_audited_verified_frozen_and_named_in_commands(arena):
    arena("submit", arena.write("mine.py", ECHO))
    bots = '{ bot = "mine", args = "--depth 3" }, { bot = "greedy", name = "yardstick" }'
    arena("run", arena.write("cup.toml", CUP.format(bots) + 'baselines = ["yardstick"]'))
    header, _ = arena.export()
    assert [entry["name"] for entry in header["bots"]] == ["mine-depth-3", "yardstick"]
    assert header["settings"]["baselines"] == ["yardstick"]
    arena("verify", arena.write("cup.jsonl", arena("export").stdout))
    assert re.search(r"mine-depth-3 +repeats", arena("audit").stdout)
    assert "left out" not in arena("freeze", "cup.toml").stderr + arena("run", "cup.toml").stderr
    assert arena.stored_matches() == 1
    arena("compare", "mine-depth-3", "passive", "--game", "coch", "--boards", 1)
    assert arguments_of(arena, "mine-depth-3") == ["--depth", "3"]


def test_compare_takes_arguments_in_the_same_quotes(arena):
    arena.write("my bot.py", ECHO)
    deep = "'my bot.py' --depth 3 'a b'"
    done = arena("compare", deep, "my bot.py", "--game", "coch", "--boards", 1, "--format", "json")
    assert json.loads(done.stdout)["a"] == "my-bot --depth 3 'a b'"
    assert arguments_of(arena, deep) == ["--depth", "3", "a b"]
    assert arguments_of(arena, "my bot.py") == []
    assert "no file or folder 'your bot.py'" in arena.refusal("check", "your bot.py")
    assert "no file or folder 'gone.py'" in arena.refusal("check", "gone.py --depth 3")
    assert "at most 100 arguments" in arena.refusal("check", "passive" + " -x" * 101)


def test_a_variant_may_not_take_another_bots_name(arena):
    cup = CUP.format('{ bot = "greedy", name = "search" }, "passive"')
    assert "a bundled bot's name" in arena.refusal("run", arena.write("cup.toml", cup))


@pytest.mark.parametrize(
    "text",
    [
        'bots = [{ bot = "mine.py", name = "mine-depth-3", args = ["--depth", "3"] }]',
        'bots = [{ Bot = "mine.py", ARGS = ["--depth", 3] }]',
        'bots = { bot = "mine.py", args = "--depth 3" }',
        '[[bots]]\r\nbot = "mine.py"\r\nargs = ["--depth", "3"]\r\n',
    ],
)
def test_a_variant_as_people_write_it(tmp_path, text):
    variant = BotRef("mine.py", tmp_path, ("--depth", "3"), "mine-depth-3")
    assert variants_in(tmp_path, text) == (variant,)


@pytest.mark.parametrize(
    ("table", "told"),
    [
        ('{ name = "deep" }', "no. 2: bot: say which bot"),
        ('{ bot = "x", arg = [] }', "Did you mean 'args'"),
        ('{ bot = "x", args = [true] }', "args: expected a list of strings or numbers"),
        ('{ bot = "x", args = "\'open" }', "a quote is not closed"),
        ('{ bot = "x", name = "a/b" }', "cannot be a bot's name"),
        ('{ bot = "x" }, 3', "or of tables such as"),
    ],
)
def test_a_wrong_variant_is_refused_with_its_place(tmp_path, table, told):
    with pytest.raises(InputError, match=re.escape(told)):
        variants_in(tmp_path, f'bots = ["passive", {table}]')
