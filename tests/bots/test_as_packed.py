"""Projects that worked for their author: packages, newer toolchains, Windows and Git LFS."""

import re
import subprocess

import pytest

from arena.bots.file_hints import misplaced_file
from arena.languages import go
from arena.languages.toolchains import Release
from tests.bots.test_intake import folder_of, zipped
from tests.bots.test_languages import JAVA, RUST, C
from tests.bots.test_projects import CRATE, GO, NEEDS_A_FLAG
from tests.support.command import faults_in
from tests.support.sources import PLAIN, bot

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
LFS = "is a Git LFS pointer"
CARDS = "COUNT = 32"
PACKAGES = {
    "the folder itself": {
        "__init__.py": "from .cards import COUNT",
        "bot.py": bot("from . import COUNT\nimport random; random.seed"),
        "cards.py": CARDS,
        "random.py": "",
    },
    "with no __init__": {"bot.py": bot("from .cards import COUNT"), "cards.py": CARDS},
    "by its name": {
        "__init__.py": "",
        "__main__.py": bot("from whist.cards import COUNT"),
        "cards.py": CARDS,
    },
    "from further down": {
        "agents/bot.py": bot("from .pick import COUNT"),
        "agents/pick.py": "from ..cards import COUNT",
        "cards.py": CARDS,
    },
    "below src": {
        "README": "",
        "src/whist/agents/bot.py": bot("from .pick import COUNT"),
        "src/whist/agents/pick.py": "from whist.cards import COUNT",
        "src/whist/cards.py": CARDS,
    },
    "named as a script": {
        "bot.toml": 'run = "python play.py deep"',
        "play.py": bot("from .cards import COUNT\nassert sys.argv[1:] == ['deep']"),
        "cards.py": CARDS,
    },
    "named as a module": {
        "bot.toml": 'run = "python -m whist.play deep"',
        "play.py": bot("from whist import cards\nassert sys.argv[1:] == ['deep']"),
        "cards.py": CARDS,
    },
    "no package after all": {"bot.py": bot("from cards import cards"), "cards.py": "cards = 1"},
}


@pytest.mark.slow
@pytest.mark.parametrize("layout", PACKAGES)
def test_a_python_package_plays(arena, submit, layout):
    assert "Warning" not in submit(PACKAGES[layout])
    arena("run", "cup.toml")
    assert faults_in(arena) == []


@pytest.mark.parametrize(
    ("host", "fitted"),
    [
        ("1.19.8", "go 1.19\n\n\n\n## explicit; go 1.19\n## go 1.16\n"),
        ("1.22.3", "go 1.22.3\n\n\n\n## explicit; go 1.22.3\n## go 1.16\n"),
        ("1.25.1", None),
    ],
)
def test_a_go_module_asks_for_no_more_than_the_host_has(monkeypatch, host, fitted):
    text = "go 1.25.1\ntoolchain go1.25.3\ntool (\n\ta.test/b\n)\ngodebug x=1\n"
    text += "## explicit; go 1.24\n## go 1.16\n"
    monkeypatch.setattr(go, "_hosts_release", lambda: Release.of(host))
    assert go.GO.fitted["go.mod"](text) == (fitted or text)


NEWER = {
    "go": {
        "go.mod": "module example.test/ace\ngo 1.99.1\ntoolchain go1.99.2\ngodebug new=1\n"
        "require example.test/cards v1.0.0\n",
        "vendor/modules.txt": "# example.test/cards v1.0.0\n## explicit; go 1.99.0\n"
        "example.test/cards\n",
        "vendor/example.test/cards/cards.go": "package cards\nconst Count = 32",
        "pick/cards.go": 'package pick\nimport "example.test/cards"\nconst Count = cards.Count',
        "pick/pick.go": "package pick\nfunc First(all []string) string { return all[0] }",
        "main.go": GO,
    },
    "cmake": {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 99.1)\nproject(ace C)\n"
        "add_executable(ace a.c)\ntarget_compile_definitions(ace PRIVATE DEPTH)",
        "a.c": NEEDS_A_FLAG,
    },
    "cargo": {"Cargo.toml": CRATE.format("ace") + 'rust-version = "1.999"', "src/main.rs": RUST},
}


@pytest.mark.slow
@pytest.mark.parametrize("tool", [pytest.param(t, marks=pytest.mark.needs(t)) for t in NEWER])
def test_a_project_from_a_newer_toolchain_plays(submit, tool):
    report = submit(NEWER[tool])
    assert "Warning" not in report
    assert ("go.mod asks for Go 1.99.1" in report) == (tool == "go")


@pytest.mark.slow
@pytest.mark.needs("javac", "jar")
def test_a_modular_java_project_plays_with_its_jar_and_its_services(arena, submit):
    arena.write("Cards.java", "package cards; public class Cards { public static int count; }")
    for command in ("javac -d . Cards.java", "jar cf cards.jar cards"):
        subprocess.run(command.split(), cwd=arena.folder, check=True)

    def player(code):
        return "package ace; " + JAVA.replace("Pattern request", f"{code}; Pattern request")

    files = {
        "lib/cards.jar": (arena.folder / "cards.jar").read_bytes(),
        "src/module-info.java": "module ace { requires cards; }",
        "src/ace/Player.java": player("cards.Cards.count++"),
    }
    assert "Warning" not in submit(files)
    files = {
        "src/module-info.java": "module ace { requires cards; uses Runnable; "
        "provides Runnable with ace.Plan; }",
        "src/ace/Plan.java": "package ace; public class Plan implements Runnable "
        "{ public void run() { cards.Cards.count++; } }",
        "src/ace/Player.java": player(
            "java.util.ServiceLoader.load(Runnable.class).findFirst().get().run()"
        ),
    }
    assert "Warning" not in submit(files)


@pytest.mark.slow
@pytest.mark.needs("cc")
@pytest.mark.parametrize("asked", ["Cards.h", "Lib/cards.h", "lib\\cards.h"])
def test_the_hint_for_an_include_leads_to_a_bot_that_plays(submit, asked):
    refusal = submit({"a.c": f'#include "{asked}"\n{C}', "lib/cards.h": ""}, status=1)
    hint = re.search("Likely cause: it opens '(.*)', but that file is at '(.*)': let", refusal)
    assert hint.groups() == (asked, "lib/cards.h")
    submit({"a.c": f'#include "{hint[2]}"\n{C}'})


@pytest.mark.parametrize(
    ("output", "place"),
    [
        ("a.cc:1:10: fatal error: '../Src/deck.hpp' file not found", "src/deck.hpp"),
        ("make: *** No rule to make target 'Main.cc', needed by 'bot'.  Stop.", "main.cc"),
        ("  Cannot find source file:\n\n    Main.cc\n", "main.cc"),
        ("ModuleNotFoundError: No module named 'Helper'", "helper"),
        ("Error: Cannot find module './Util'", "util"),
        ("fatal error: boost/Deck.hpp: No such file or directory", None),
        ("./main.cc:1:10: fatal error: absent.h: No such file or directory", None),
        ("Helper not found", None),
        ("Main.cc:1: error: oops", None),
    ],
)
def test_each_tools_words_for_a_name_in_the_wrong_case(tmp_path, output, place):
    folder_of(tmp_path, dict.fromkeys(("src/deck.hpp", "main.cc", "helper.py", "util.js"), ""))
    cause = misplaced_file(output, tmp_path, is_build=True)
    assert (cause and re.search("is at '(.*)':", cause)[1]) == place


@pytest.mark.slow
def test_a_pointer_of_git_lfs_is_the_cause_of_a_crash_and_else_a_warning(submit):
    files = {"bot.py": bot("import pickle; pickle.load(open('w', 'rb'))"), "w": POINTER}
    refusal = submit(files, status=1)
    assert (f"Likely cause: w {LFS}" in refusal, refusal.count(LFS)) == (True, 1)
    assert f"Warning: ace: w {LFS}" in submit({"bot.py": PLAIN})
    assert LFS not in submit({**files, "w": b"N."})


@pytest.mark.slow
def test_a_pointer_to_a_report_is_not_blamed_for_a_crash(submit):
    refusal = submit({"bot.py": bot("1 / 0"), "report.pdf": POINTER}, status=1)
    assert "Likely cause: an error in its own code" in refusal


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", POINTER),
        ("a.zip", zipped({"inner.zip": POINTER})),
        ("a.zip", zipped({"bot.jar": POINTER})),
    ],
    ids=["an archive", "an inner archive", "a jar"],
)
def test_a_pointer_in_place_of_the_program_is_refused(arena, name, content):
    assert LFS in arena("submit", arena.write(name, content), status=2).stderr


@pytest.mark.slow
def test_the_hint_for_a_slow_start_leads_to_a_bot_that_plays(arena, submit):
    arena.write("cup.toml", 'games = "coch"\nlimits.start_seconds = 1')
    line = re.search("build = .*", submit({"bot.py": bot("compute(2)")}, status=1))[0]
    prepare = "open('table', 'w').write('ready')"
    submit({"bot.toml": line, "prepare.py": prepare, "bot.py": bot("open('table')")})
