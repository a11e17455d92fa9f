"""Projects with their own builds, and entries that play only without a part of theirs."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.bots.test_languages import JAVA, RUST, C
from tests.support.command import faults_in
from tests.support.older_schema import turn_back
from tests.support.sources import PLAIN, bot

pytestmark = pytest.mark.slow

ENTRIES = Path(__file__).parents[3] / "shared" / "entries"
NEEDS_A_FLAG = "#ifndef DEPTH\n#error no depth\n#endif\n" + C
GO = """package main

import (
	"encoding/json"
	"os"

	"example.test/ace/pick"
)

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	out.Encode(map[string]string{"type": "ready"})
	for {
		var request struct {
			ID    int
			Legal []string
		}
		if in.Decode(&request) != nil {
			return
		}
		if request.Legal != nil {
			out.Encode(map[string]any{"id": request.ID, "action": pick.First(request.Legal)})
		}
	}
}
"""
CRATE = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
CARGO = {
    "Cargo.toml": CRATE.format("ace") + '[dependencies]\ncards = "0.1"\n',
    "build.rs": 'fn main() { println!("cargo:rustc-env=MADE=1"); }',
    "src/lib.rs": 'pub const MADE: &str = env!("MADE");',
    "src/main.rs": RUST + "const _: (&str, u8) = (ace::MADE, cards::COUNT);",
    "src/bin/train.rs": "fn main() {}",
    "vendor/cards/Cargo.toml": CRATE.format("cards"),
    "vendor/cards/src/lib.rs": "pub const COUNT: u8 = 32;",
}
PROJECTS = {
    "make": {
        "Makefile": "all: ace unit\r\nace: src/a.c\r\n\t$(CC) -DDEPTH -o $@ $<\r\nunit: t.c\r\n\t$(CC) -o $@ $<\r\n",  # noqa: E501
        "src/a.c": NEEDS_A_FLAG,
        "t.c": "int main(void) {}",
    },
    "cmake": {
        "report.txt": "",
        "code/CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.14)
            project(ace C)
            add_library(cards SHARED cards.c)
            set_target_properties(cards PROPERTIES VERSION 1.0)
            add_executable(ace a.c)
            target_compile_definitions(ace PRIVATE DEPTH)
            target_link_libraries(ace cards)
        """,
        "code/cards.c": "int count;",
        "code/a.c": NEEDS_A_FLAG + "extern int count; int *used = &count;",
        "code/build/CMakeCache.txt": "CMAKE_HOME_DIRECTORY:INTERNAL=/elsewhere",
    },
    "cargo": CARGO,
    "go": {
        "go.mod": "module example.test/ace\n\ngo 1.18.0\n\nrequire example.test/cards v1.0.0\n",
        "vendor/modules.txt": "# example.test/cards v1.0.0\n## explicit\nexample.test/cards\n",
        "vendor/example.test/cards/cards.go": "package cards\nconst Count = 32",
        "pick/cards.go": 'package pick\nimport "example.test/cards"\nconst Count = cards.Count',
        "cmd/ace/main.go": GO,
        "cmd/train/main.go": "package main\nfunc main() {}",
        "pick/pick.go": "package pick\nfunc First(all []string) string { return all[0] }",
    },
    "cc": {
        "src/a.c": '#include <ace/cards.h>\n#include "search.h"\n' + C + "int *used = &count;",
        "src/deep/cards.c": "int count;",
        "src/deep/search.h": "",
        "include/ace/cards.h": "extern int count;",
        "bot/notes.txt": "",
    },
    "sh": {
        "run.sh": '#!/bin/bash\ncd "$(dirname "$0")/src"\nexport DEPTH=3\nexec python3 a.py\n',
        "src/a.py": bot("os.environ['DEPTH'], open('weights'), open('../shared')"),
        "src/weights": "",
        "shared": "",
    },
}


@pytest.mark.parametrize(
    "tool", [pytest.param(tool, marks=pytest.mark.needs(tool)) for tool in PROJECTS]
)
def test_a_project_enters_with_no_bot_toml_and_is_built_again_the_same(arena, submit, tool):
    assert "Warning" not in submit(PROJECTS[tool])
    subprocess.run(["rm", "-r", arena.home / "builds"], check=True)
    arena("run", "cup.toml")
    assert faults_in(arena) == []


@pytest.mark.needs("cargo")
def test_a_library_crate_is_built_under_the_first_landlock(arena):
    for name, content in CARGO.items():
        arena.write(f"ace/{name}", content)
    first = "import landlockpy; landlockpy._syscall.abi_version = lambda: 1"
    assert "Recognised: a Cargo project" in arena.patched(first, "check", "./ace").stdout


@pytest.mark.needs("javac", "jar")
def test_java_with_a_library_and_as_a_runnable_jar(arena, submit):
    arena.write("Cards.java", "public class Cards { public static int count; }")
    arena.write("Player.java", JAVA.replace("Pattern request", "Cards.count++; Pattern request"))
    for command in (
        "javac Cards.java Player.java",
        "jar cf cards.jar Cards.class",
        "jar cfe whole.jar Player Player.class Cards.class",
    ):
        subprocess.run(command.split(), cwd=arena.folder, check=True)
    source = (arena.folder / "Player.java").read_text()
    files = {"pom.xml": "", "src/main/java/Player.java": source.replace("Cards.", "org.x.Cards.")}
    assert "copy-dependencies" in submit(files, status=1)
    library = (arena.folder / "cards.jar").read_bytes()
    report = submit({"src/main/java/Player.java": source, "lib/cards.jar": library})
    assert "Not used to build or start it: pom.xml" in report
    assert "Run with: java -jar ./whole.jar" in arena("check", "whole.jar").stdout


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        pytest.param(
            {name: text for name, text in CARGO.items() if not name.startswith("vendor")},
            "Run `cargo vendor`",
            marks=pytest.mark.needs("cargo"),
        ),
        pytest.param(
            {"go.mod": "module ace\ngo 1.18\nrequire example.test/ace v1.0.0", "main.go": GO},
            "Run `go mod vendor`",
            marks=pytest.mark.needs("go"),
        ),
        pytest.param(
            {
                "bot.toml": 'build = "mvn -B -o package"\nrun = "java -jar a.jar"',
                "pom.xml": "<project/>",
            },
            r"(?s)Scanning for projects.*jar in lib/",
            marks=pytest.mark.needs("mvn"),
        ),
        pytest.param(
            {"Makefile": "all:\n\tfortran77 a.f"},
            "It needs 'fortran77', which this host does not have",
            marks=pytest.mark.needs("make"),
        ),
    ],
    ids=["cargo", "go", "maven", "make"],
)
def test_a_build_that_cannot_work_says_what_to_bring(submit, files, advice):
    assert re.search(advice, submit(files, status=1))


@pytest.mark.needs("make", "cc")
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"bot.py": PLAIN, "fast.c": "", "Makefile": "all:\n\tfalse"},
            "the build exited with status 2",
        ),
        ({"a.c": C, "Makefile": "all:\n\techo usage"}, "the build made no program"),
        ({"a.c": C, "Makefile": "all:\n\techo 'int main(){}' | cc -xc -"}, "it ended too soon"),
    ],
    ids=["fails", "makes nothing", "makes something else"],
)
def test_a_bot_that_plays_without_its_makefile_enters_with_a_warning(arena, submit, files, cause):
    warning = submit(files).partition("Warning: ace: ")[2]
    assert "Makefile" in warning
    assert cause in warning
    by_path = arena.write("other.toml", 'games = "coch"\nboards = 1\nbots = ["./ace", "passive"]')
    assert cause in arena("--home", "elsewhere", "run", by_path).stderr


@pytest.mark.needs("cmake", "make", "cc")
def test_out_of_time_only_the_plain_sources_are_still_tried(arena, submit):
    builds = {"CMakeLists.txt": "broken(", "Makefile": "a: a.c", "a.c": C}
    assert "Recognised: a project with a Makefile" in submit(builds)
    late = "from arena.submission import attempts; attempts.MAX_SECONDS = 0"
    report = arena.patched(late, "--home", "other", "check", "./ace").stdout
    assert "Recognised: C, starting in a.c" in report


@pytest.mark.needs("make", "cc")
def test_two_programs_from_one_build_are_listed_with_the_line_that_chooses(submit):
    files = {
        "Makefile": "CFLAGS = -DDEPTH\nall: one two",
        "one.c": NEEDS_A_FLAG,
        "two.c": NEEDS_A_FLAG,
    }
    refusal = submit(files, status=2)
    assert "of one, two" in refusal
    assert "Run with: ./one" in submit({"bot.toml": re.search("run = .*", refusal)[0]})


def test_a_bot_beside_a_start_script_that_fails_is_told_how_to_name_itself(submit):
    files = {"bot.py": PLAIN, "train.py": "print('training')", "run.sh": "python train.py"}
    assert 'put run = "python ./bot.py" in a bot.toml' in submit(files)


def test_a_broken_bot_toml_further_down_is_refused(submit):
    files = {"README": "", "code/bot.toml": "gaems = 1", "code/bot.py": PLAIN}
    assert "unknown key 'gaems'" in submit(files, status=2)


def test_an_ambiguity_is_reported_before_the_failure_of_a_file_called_main(submit):
    files = {"main.py": "print('training')", "one.py": PLAIN, "two.py": PLAIN}
    assert "not clear which file to run, of one.py, two.py" in submit(files, status=2)


@pytest.mark.needs("make", "cc")
def test_make_compiles_afresh_and_leaves_data_as_it_was_handed_in(arena, submit):
    rules = "all: obj/a weights\nobj/a: a.c | obj\n\tcc -DDEPTH -o $@ a.c\nobj:\n\tmkdir obj\n"
    training = "weights: a.c\n\techo new > weights\n"
    files = {"a.c": NEEDS_A_FLAG, "obj/a": b"\xcf\xfa\xed\xfe for a Mac", "weights": "trained"}
    assert "Warning" not in submit({"Makefile": rules + training, **files})
    assert [file.read_text() for file in arena.home.glob("builds/*/weights")] == ["trained"]
    report = submit({"Makefile": ".PHONY: weights\n" + rules + training})
    assert "its Makefile changed or removed weights" in report


@pytest.mark.needs("make")
def test_a_script_with_nothing_to_compile_is_made_only_if_it_needs_that(submit):
    files = {"bot.py": bot("open('table')"), "table": "", "Makefile": "clean:\n\trm table"}
    assert "Not used to build or start it: Makefile" in submit(files)
    files = {"bot.py": bot("open('made')"), "Makefile": "made:\n\ttouch made"}
    assert "Built with" in submit(files)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"bot.py": bot("import sklearn_not_here")}, "import, 'sklearn_not_here'"),
        ({"bot.py": bot(r"open('Data\\W.txt')"), "data/w.txt": ""}, "is at 'data/w.txt'"),
        ({"bot.py": bot("open('.env')"), ".env": ""}, "Left out: .env"),
    ],
    ids=["module", "path", "left out"],
)
def test_a_refusal_names_what_is_missing(submit, files, cause):
    assert cause in submit(files, status=1)


def test_the_report_names_what_was_ignored_and_the_check_keeps_to_the_contests_games(submit):
    report = submit(
        {
            "agent.py": bot(act="assert hello['game'] == 'coch'"),
            "train.py": 'if __name__ == "__main__": ...',
            **dict.fromkeys(("Dockerfile", ".env", "venv/pyvenv.cfg"), ""),
        }
    )
    for line in (
        "Recognised: Python, starting in agent.py.",
        "Run with: python ./agent.py",
        "Not used to build or start it: Dockerfile, train.py.",
        "Not checked in coinche, cego, which the tournament does not play.",
        "Left out: .env, venv.",
    ):
        assert f"  {line}\n" in report
    assert re.search(r"Slowest start: [\d.]+ s, of 10 s", report)


def test_the_hint_for_a_weights_file_says_where_it_is(submit):
    files = {"README": "", "src/bot.py": bot("open('weights.npy')"), "src/weights.npy": ""}
    assert "it opens 'weights.npy', but that file is at 'src/weights.npy'" in submit(
        files, status=1
    )


def test_the_hint_for_a_program_in_a_virtual_environment_says_that_it_is_there(arena, submit):
    arena.write("venv/bin/runner", "#!/bin/sh")
    (arena.folder / "venv/bin/runner").chmod(0o755)
    arena.environment["PATH"] += f"{os.pathsep}{arena.folder}/venv/bin"
    assert "is installed in a place that bots cannot read" in submit(
        {"bot.toml": 'run = "runner"'}, status=2
    )
    files = {"bot.toml": f'run = "{sys.executable} a.py"', "a.py": PLAIN}
    assert "Run with: " in submit(files)


@pytest.mark.needs("make")
def test_a_version_that_an_earlier_release_stored_keeps_its_recipe(arena, submit):
    assert "Built with" in submit({"bot.py": PLAIN, "fast.c": "", "Makefile": "all:\n\ttrue"})
    with closing(sqlite3.connect(arena.home / "arena.db")) as database:
        turn_back(database, 4)
    report = submit({})
    assert "started in that release's way" in report
    assert "Built with" not in report


def test_a_damaged_setup_stops_a_run_until_it_is_submitted_again(arena, submit):
    submit({"bot.py": PLAIN})
    with closing(sqlite3.connect(arena.home / "arena.db")) as database:
        database.executescript(
            "UPDATE setups SET setup = CAST(replace(setup, 'bot', 'hot') AS BLOB)"
        )
    assert "submit the same files again" in arena("run", "cup.toml", status=1).stderr
    submit({})
    arena("run", "cup.toml")
    assert faults_in(arena) == []


@pytest.mark.outside_files
@pytest.mark.needs("c++", "make", "cmake", "go", "java", "node")
def test_the_outside_entries_pass_as_they_are(arena):
    """Those that need a public registry are left to the tests of packages."""
    if not ENTRIES.is_dir():
        pytest.skip("the outside entries are not here")
    arena.write("cup.toml", 'games = "coch"')
    whose_rules = [
        "Using the rules and limits of the tournament 'cup':",
        "  1 s per move, 10 s to start, 512 MB.",
        "  House rules: none. Games: coch.",
    ]
    for entry in sorted(ENTRIES.iterdir()):
        if not any(entry.glob("requirements.txt")) and not any(entry.glob("package.json")):
            told = arena("check", entry, "--tournament", "cup.toml").stderr
            assert told.splitlines() == whose_rules, entry.name
