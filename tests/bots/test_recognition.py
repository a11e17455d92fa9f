"""Which file starts a bot, and how it is built, for the ways in which people lay one out."""

import json
import re

import pytest

from arena.bots.recognition import proposals_for
from arena.bundled import bundled_bots
from arena.errors import InputError
from arena.languages.toolchains import shell_line
from tests.bots.test_intake import folder_of, zipped
from tests.support.sources import PLAIN, cpp_bot

HELPER = "def pick(legal):\n    return legal[0]\n"
GUARDED = (
    'from arena.sdk import run\ndef act(view): ...\nif __name__ == "__main__":\n    run(act)\n'
)
FORGETS_TO_START = "from arena.sdk import run\ndef act(view): ...\n"
LOOP = 'def serve(act):\n    print("ready")\n'
SCRIPT = 'import {}\nif __name__ == "__main__":\n    print(1)\n'
NODE = 'console.log(JSON.stringify({type: "ready"}))'
JAVA = 'class %s { public static void main(String[] a) { p("{\\"type\\":\\"ready\\"}"); } }'
MAIN = "int main() {}"


def likeliest(folder, files):
    return proposals_for(folder_of(folder, files))[0].recipe


@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({"MyBot.py": PLAIN, "helpers.py": HELPER}, "python ./MyBot.py"),
        ({"MyBot.py": PLAIN, "RandomBot.py": PLAIN}, "python ./MyBot.py"),
        ({"ace.py": PLAIN, "cards.py": HELPER, "plot.py": "print(1)"}, "python ./ace.py"),
        (
            {
                "agent.py": GUARDED,
                "train.py": SCRIPT.format("agent"),
                "duel.py": SCRIPT.format("agent"),
                "test_agent.py": SCRIPT.format("agent"),
                "tests/main.py": SCRIPT.format("agent"),
            },
            "python ./agent.py",
        ),
        ({"ace.py": GUARDED, "train_ace.py": SCRIPT.format("ace")}, "python ./ace.py"),
        ({"ace.py": PLAIN, "main.py": SCRIPT.format("torch")}, "python ./ace.py"),
        ({"bot.py": HELPER, "io.py": LOOP, "go.py": SCRIPT.format("bot, io")}, "python ./go.py"),
        ({"bot.py": GUARDED, "main.py": SCRIPT.format("bot")}, "python ./main.py"),
        ({"train.py": "print(1)", "src/ace.py": PLAIN}, "python ./src/ace.py"),
        ({"ace/bot.py": "from . import x\n" + PLAIN, "README": ""}, "python -m ace.bot"),
        ({"src/ace/bot.py": "import ace.x\n" + PLAIN, "README": ""}, "python -m ace.bot"),
        (
            {
                "pyproject.toml": '[project.scripts]\nace = "ace.cli:serve"',
                "src/ace/__init__.py": "",
                "src/ace/cli.py": LOOP,
            },
            "python -c from ace.cli import serve; serve()",
        ),
        ({"bot.py": FORGETS_TO_START, "spar.py": PLAIN}, "python ./bot.py"),
        ({"bot.py": HELPER, "tests/dummy.py": PLAIN}, "python ./bot.py"),
        ({"ace.py": FORGETS_TO_START, "opponents/weak.py": PLAIN}, "python ./ace.py"),
        (
            {"Makefile": "PY = python3\nrun: b.py\n\t@$(PY) $< -x", "b.py": PLAIN},
            "python3 b.py -x",
        ),
        ({"Makefile": "run:\n\tarena check .", "bot.py": PLAIN}, "python ./bot.py"),
        ({"package.json": '{"scripts": {"start": "nodemon a.js"}}', "a.js": ""}, "node a.js"),
        ({"ace.js": NODE, "node_modules/x/index.js": NODE, "util.js": ""}, "node ./ace.js"),
        ({"ace.cxx": cpp_bot(), "plot.py": "print(1)", "tests/t.cc": MAIN}, "./bot"),
        ({"main.cc": cpp_bot(), "bot/cards.h": ""}, "./.bot"),
        (
            {"Ace.java": JAVA % "Ace", "Cards.java": "", "lib/x.jar": ""},
            "java -cp classes:./lib/x.jar Ace",
        ),
        ({"src/ace.ts": NODE, "dist/ace.js": NODE, "src/types.d.ts": ""}, "node ./src/ace.js"),
        ({"package.json": '{"main": "src/a"}', "src/a.js": "", "b.js": NODE}, "node ./src/a.js"),
        ({"package.json": '{"main": "index.js"}', "ace.js": NODE}, "node ./ace.js"),
        ({"package.json": "{,", "ace.js": NODE}, "node ./ace.js"),
        (
            {
                "package.json": '\ufeff{"main": "b.js", "scripts": {"start": "node a.js -x"}}',
                "a.js": "",
                "b.js": "",
            },
            "node a.js -x",
        ),
        ({"package.json": '{"scripts": {"start": "tsx a.ts -x"}}', "a.ts": ""}, "node ./a.js -x"),
        (
            {"bot.toml": 'run = "npm start"', "package.json": '{"main": "a.js"}', "a.js": ""},
            "node ./a.js",
        ),
        ({"bot.toml": 'run = ".venv/bin/python a.py"', "a.py": ""}, "python a.py"),
        ({"bot.toml": 'run = "/home/me/env/bin/python3.9 a.py"', "a.py": ""}, "python a.py"),
        ({"bot.toml": 'run = "bash go.sh 3"', "go.sh": 'python a.py "$1"'}, "python a.py 3"),
        ({"run.sh": "python3 b.py --deep", "a.py": PLAIN, "b.py": PLAIN}, "python3 b.py --deep"),
    ],
)
def test_the_program_is_found_as_a_person_would(tmp_path, files, run):
    assert " ".join(likeliest(tmp_path, files).run) == run


def test_a_bundled_bot_has_one_recipe_and_so_needs_no_check():
    assert [len(proposals_for(folder)) for folder in bundled_bots().values()] == [1] * 5


def test_only_the_programs_own_sources_are_compiled(tmp_path):
    files = {
        "src/main.cpp": '#include "table.cpp"\n' + cpp_bot(),
        **dict.fromkeys(("src/table.cpp", "src/ai/search.cc", "src/json.c", "include/a/b.hpp"), ""),
        **dict.fromkeys(("src/tune.cpp", "tests/run.cpp"), MAIN),
        **dict.fromkeys(("tests/cases.cpp", "src/search_test.cpp"), ""),
    }
    build = shell_line(likeliest(tmp_path, files).build)
    assert build.endswith("-x c++ ./src/ai/search.cc ./src/main.cpp -x c ./src/json.c")
    assert "-I ./include " in build


def test_a_project_below_a_report_is_built_and_run_in_its_own_folder(tmp_path):
    files = {"plots/draw.py": "", "my code/Makefile": "", "my code/a.cpp": cpp_bot()}
    recipe = likeliest(tmp_path, files)
    assert (recipe.build, recipe.folder) == ("cd './my code' && MAKEFLAGS= make", "my code")


@pytest.mark.parametrize(
    "files",
    [{"run.sh": "python3 a.py | tee log"}, {"package.json": '{"scripts": {"start": "pm2 a.js"}}'}],
)
def test_a_start_that_cannot_be_used_is_warned_of(tmp_path, files):
    (warning,) = proposals_for(folder_of(tmp_path, {"bot.py": PLAIN, **files}))[0].warnings
    assert "Make sure that the right program plays" in warning


@pytest.mark.parametrize(
    ("suffix", "source"), [("py", PLAIN), ("js", NODE), ("cpp", cpp_bot()), ("java", JAVA % "A")]
)
def test_the_line_that_is_offered_settles_an_ambiguity(tmp_path, suffix, source):
    folder_of(tmp_path, {f"first try.{suffix}": source, f"second.{suffix}": source})
    with pytest.raises(InputError, match=f"of first try.{suffix}, second.{suffix}") as refusal:
        proposals_for(tmp_path)
    line = re.search("run = .*", str(refusal.value))[0]
    recipe = likeliest(tmp_path, {"bot.toml": line})
    commands = json.dumps(recipe)
    assert "first try" in commands
    assert "second" not in commands or suffix == "java"


def test_a_start_script_comes_before_a_file_with_a_usual_name(tmp_path):
    files = {"bot.py": PLAIN, "spar.py": PLAIN, "run.sh": "python3 spar.py"}
    first, second = proposals_for(folder_of(tmp_path, files))
    assert (first.recipe.run[-1], second.recipe.run[-1]) == ("spar.py", "./bot.py")
    assert first.warnings == ()
    assert likeliest(tmp_path, {"run.sh": "python3 bot.py -x"}).run[-1] == "-x"


@pytest.mark.parametrize(
    ("files", "last"),
    [
        ({"random/bot.py": "import random\n" + PLAIN, "README": ""}, "python ./random/bot.py"),
        ({"src/ace.ts": NODE, "dist/ace.js": NODE}, "node ./dist/ace.js"),
        ({"ace.py": PLAIN, "main.py": SCRIPT.format("torch")}, "python ./ace.py"),
    ],
    ids=["no package after all", "compiled by its author", "not a file that only has the name"],
)
def test_the_last_way_to_try(tmp_path, files, last):
    recipe = proposals_for(folder_of(tmp_path, files))[-1].recipe
    assert (recipe.build, " ".join(recipe.run)) == (None, last)


def test_a_jar_that_cannot_be_run_is_refused(tmp_path):
    (tmp_path / "a.jar").write_bytes(zipped({"META-INF/MANIFEST.MF": "Manifest-Version: 1.0"}))
    with pytest.raises(InputError, match="has no Main-Class"):
        proposals_for(tmp_path)
