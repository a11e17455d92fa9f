import resource

import pytest

from arena.bots.frozen_recipe import recipe_before_schema_5
from arena.bots.manifest import read_commands, read_manifest
from arena.bots.programs import bot_program
from arena.bots.recognition import proposals_for
from arena.errors import InputError
from tests.bots.test_intake import folder_of

CLEAN = 'name = "ace"\ngames = ["coch"]\nbuild = "make"\nrun = "python play.py --fast"\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bot.toml", CLEAN),
        ("Bot.TOML", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("bot.toml", CLEAN.replace("coch", "Cöch").replace("name", "Name")),
        ("bot.toml", CLEAN.replace('"python play.py --fast"', '["python", "play.py", "--fast"]')),
    ],
)
def test_bot_toml_as_people_write_it(tmp_path, name, content):
    assert read_manifest(folder_of(tmp_path, {name: content})) == ("ace", ("coch",))
    assert read_commands(tmp_path) == ("make", ("python", "play.py", "--fast"))


@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({"random.py": ""}, "python -P ./random.py"),
        ({"Main.py": "", "cards.py": ""}, "python ./Main.py"),
        ({"README.md": "", "src/bot.js": "", "src/cards.js": ""}, "node ./src/bot.js"),
        ({"index.mjs": "", "cards.mjs": ""}, "node ./index.mjs"),
        ({"Cargo.toml": "", "src/main.rs": ""}, "./bot"),
        (
            {"a.java": "package x.y; /* class No {} */ class A { class In {} void main() {} }"},
            "java -cp classes x.y.A",
        ),
    ],
)
def test_the_recipe_before_schema_5_runs_the_obvious_file(tmp_path, files, run):
    assert " ".join(recipe_before_schema_5(folder_of(tmp_path, files)).run) == run


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"bot.py": "", "main.py": ""}, "not clear which file to run, of bot.py, main.py"),
        ({"notes.txt": ""}, "add a bot.toml"),
        ({"bot.toml": 'game = "coch"'}, "bot.toml: game: unknown key 'game'. Did you mean 'games'"),
        ({"bot.toml": "run = 3"}, "bot.toml: run: expected"),
        ({"bot.toml": 'run = ""'}, "bot.toml: run: expected a command"),
        ({"bot.toml": 'run = "make && ./bot"'}, "other steps go in `build`"),
        ({"bot.toml": 'run = "python \'x"'}, "quotes are closed"),
        ({"bot.toml": 'name = "a/b"'}, "bot.toml: name: 'a/b' cannot be"),
        ({"bot.toml": 'run = "../other/bot"'}, "no '../other/bot' among its files"),
    ],
)
def test_an_unclear_bot_is_refused(tmp_path, files, message):
    def start():
        read_manifest(folder_of(tmp_path, files))
        bot_program(proposals_for(tmp_path)[0].recipe.run, tmp_path, 512, True)

    with pytest.raises(InputError, match=message):
        start()


def limited_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))


def test_deep_keys_are_refused_in_bounded_memory(arena):
    forms = ('"a="{}=1', '["a="{}]', 'x = {{"a="{}=1}}')
    contents = [form.format(".a" * parts) for form in forms for parts in (5_000, 120_000)]
    contents.append("".join(f'"={n}"{".a" * 990}=1\n' for n in range(128)))
    folders = [f"deep{number}" for number in range(len(contents))]
    for folder, content in zip(folders, contents, strict=True):
        arena.write(f"{folder}/bot.py", "")
        arena.write(f"{folder}/bot.toml", content)
    told = arena("submit", *folders, status=2, preexec_fn=limited_memory).stderr
    assert told.count("too deeply") == len(contents), told
