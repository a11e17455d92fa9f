import json
import os
import shlex
import subprocess

import pytest
from click.testing import CliRunner

from arena.bots.bot_store import BotStore
from arena.bots.recognition import proposals_for
from arena.bots.starters import STARTERS, files_of_starter
from arena.bundled import bundled_bots
from arena.cli.commands import arena as command
from arena.sandbox.program import SandboxConfig
from arena.store.home import Home

LANGUAGES = [
    "python",
    pytest.param("javascript", marks=pytest.mark.needs("node")),
    pytest.param("c", marks=pytest.mark.needs("cc")),
    pytest.param("cpp", marks=pytest.mark.needs("c++")),
    pytest.param("go", marks=pytest.mark.needs("go")),
    pytest.param("java", marks=pytest.mark.needs("javac", "java")),
    pytest.param("rust", marks=pytest.mark.needs("rustc")),
]
CARDS = [f"{rank}{suit}" for suit in "FJ" for rank in range(1, 11)]
# Keys that a later referee might add, made to mislead a reader that only searches the line.
UNKNOWN = {"later": {"id": 0, "legal": ['"]}\\', "é" * 50_000], "type": "bye"}}


def replies_to_boards(arena, folder, seeds):
    """Runs the bot as `check` built it, and returns its twelve actions on each board."""
    home = Home(arena.home)
    with home.workspace() as workspace:
        bot_store = BotStore(home.snapshots, home.builds, SandboxConfig(str(workspace)))
        version = bot_store.take(folder).version
        recipe = proposals_for(bot_store.snapshot(version))[0].recipe
        program = bot_store.program(version, 512, recipe)
    messages = [{"type": "hello", "game": "coch", "seat": 0, "move_seconds": 1.0}]
    for seed in seeds:
        news = [{"type": "board", "seed": seed}, {"type": "deal", "dealer": 3, "hand": CARDS}]
        for turn in range(12):
            act = {"type": "act", "id": len(messages), "phase": "play", "hand": CARDS}
            act |= {"legal": CARDS, "trick": [], "dealer": 3, "totals": [9.5] * 4, "contract": None}
            messages.append({**act, "events": []} if turn else {**UNKNOWN, **act, "events": news})
    lines = "".join(json.dumps(message) + "\n" for message in messages)
    output = subprocess.check_output(program.argv, cwd=program.folder, input=lines, text=True)
    ready, *replies = map(json.loads, output.splitlines())
    assert ready == {"type": "ready"}
    assert [reply["id"] for reply in replies] == list(range(1, len(messages)))
    actions = [reply["action"] for reply in replies]
    return [actions[start : start + 12] for start in range(0, len(actions), 12)]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.slow
def test_a_starter_passes_the_check_and_takes_its_luck_from_the_board(arena, language):
    made = arena("new", "mine", "--language", language.upper())
    assert made.stderr == ""
    main_file = made.stdout.partition("`choose` in ")[2].partition(". Next")[0]
    assert "arena/games/cego/rules.md" in (arena.folder / main_file).read_text()

    checked = arena("check", "./mine")
    assert "mine: passed, checked in coch, coinche, cego" in checked.stdout
    assert "its bids never took it there" not in checked.stderr

    largest = 2**31 - (2 if language == "go" else 1)  # Go's generator takes 2**31 - 1 for 0.
    first, other, again = replies_to_boards(arena, arena.folder / "mine", (largest, 0, largest))
    assert first == again != other
    assert len(set(other)) > 1


def test_the_commands_that_it_prints_work_as_typed(arena):
    made = arena("--home", "our home", "new", "--", "-Ana's bots/my bot")
    check, submit, run = (shlex.split(line) for line in made.stdout.splitlines()[1:])
    assert made.stdout.startswith("my-bot: ")
    arena.write("-Ana's bots/my bot/bot.toml", 'games = ["coch"]')  # For a shorter check.
    assert "my-bot: submitted" in arena(*submit[1:]).stdout
    assert check == [word.replace("submit", "check") for word in submit]
    assert run == ["arena", "--home", str(arena.folder / "our home"), "run"]
    assert not arena.home.exists()


def test_python_is_the_default_and_a_new_repository_counts_as_empty(arena):
    arena.write("mine/.git/HEAD", "kept")
    assert "  arena check ./mine\n" in arena("new", "mine").stdout
    assert sorted(os.listdir(arena.folder / "mine")) == [".git", "bot.py"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["used"], "'used' is not empty"),
        (["used/bot.py"], "a file is in the way"),
        (["used/bot.py/below"], "a file is in the way"),
        (["Greedy"], "the name 'Greedy' is reserved"),
        (["deep/house"], "the name 'house' is reserved"),
        (["search"], "the name 'search' is reserved"),
        (["what?"], "cannot be a bot's name"),
        ([""], "name a folder"),
        (["mine", "--language", "cobol"], "'javascript'"),
    ],
)
def test_a_refusal_changes_nothing(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    work = tmp_path / "used/bot.py"
    work.parent.mkdir()
    work.write_text("my work")
    done = CliRunner().invoke(command, ["new", *arguments])
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr
    assert sorted(tmp_path.rglob("*")) == [work.parent, work]
    assert work.read_text() == "my work"


def test_a_missing_toolchain_is_only_a_warning(arena):
    arena.environment["PATH"] = str(arena.folder)
    assert "Install Rust" in arena("new", "mine", "--language", "rust").stderr
    assert (arena.folder / "mine/main.rs").is_file()


def test_starters_are_not_bundled_bots():
    assert bundled_bots().keys().isdisjoint({"starters", "python"})


# Each parses its arguments, and prints every value in them: strings as the hex of their UTF-8.
C_DUMP = r"""
#define main play
#include "bot.c"
#undef main
#include <sys/wait.h>
#include <unistd.h>
static void text(const char *s) { printf("s"); while (*s) printf("%02x", *s++ & 255); puts(""); }
static void dump(const Json *v) {
    if (v->key) text(v->key);
    if (v->kind == JSON_NULL) puts("null");
    if (v->kind == JSON_BOOL) puts(v->number ? "true" : "false");
    if (v->kind == JSON_NUMBER) printf("%.3f\n", v->number);
    if (v->kind == JSON_STRING) text(v->text);
    if (v->kind >= JSON_ARRAY) printf("%c%d\n", v->kind == JSON_ARRAY ? '[' : '{', v->count);
    for (int i = 0; i < v->count; i++) dump(json_at(v, i));
}
int main(int count, char **texts) {
    for (int i = 1; i < count; i++) { // In a child each, since a refusal ends the process.
        if (fork() == 0) { Json v = json_parse(texts[i]); dump(&v); json_free(&v); return 0; }
        wait(NULL);
    }
}
"""
CPP_DUMP = r"""
#define main play
#include "bot.cpp"
#undef main
#include <cstdio>
void text(const std::string &s) { printf("s"); for (char c : s) printf("%02x", c & 255); puts(""); }
void dump(const Json &v) {
    if (v.kind == Json::Null) puts("null");
    if (v.kind == Json::Bool) puts(v.number ? "true" : "false");
    if (v.kind == Json::Number) printf("%.3f\n", v.number);
    if (v.kind == Json::Text) text(v.text);
    if (v.kind == Json::Array) printf("[%zu\n", v.items.size());
    if (v.kind == Json::Object) printf("{%zu\n", v.items.size());
    for (const Json &item : v.items) {
        if (v.kind == Json::Object) text(item.key);
        dump(v.kind == Json::Object ? v[item.key] : item);
    }
}
int main(int count, char **texts) {
    for (int i = 1; i < count; i++) {
        try { dump(Parser::parse(texts[i])); }
        catch (const std::invalid_argument &error) { std::cerr << error.what() << "\n"; }
    }
}
"""
JAVA_DUMP = """
import java.util.*;
class Dump {
    static void text(String s) {
        byte[] bytes = s.getBytes(java.nio.charset.StandardCharsets.UTF_8);
        System.out.println("s" + HexFormat.of().formatHex(bytes));
    }
    static void dump(Json v) {
        if (v.value instanceof Double) System.out.printf(Locale.ROOT, "%.3f%n", v.number());
        else if (v.value instanceof String) text(v.text());
        else if (v.value instanceof List) {
            System.out.println("[" + v.items().size());
            for (Json item : v.items()) dump(item);
        } else if (v.value instanceof Map) {
            System.out.println("{" + v.fields().size());
            for (String key : v.fields().keySet()) { text(key); dump(v.get(key)); }
        } else System.out.println(v.isNull() ? "null" : v.bool());
    }
    public static void main(String[] texts) {
        for (String text : texts) {
            try { dump(Json.parse(text)); }
            catch (IllegalArgumentException error) { System.err.println(error.getMessage()); }
        }
    }
}
"""
RUST_DUMP = """
#[path = "main.rs"] mod bot;
use bot::Json;
fn text(s: &str) { println!("s{}", s.bytes().map(|b| format!("{b:02x}")).collect::<String>()) }
fn dump(v: &Json) {
    match v {
        Json::Null => println!("null"),
        Json::Bool(b) => println!("{b}"),
        Json::Number(n) => println!("{n:.3}"),
        Json::Text(s) => text(s),
        Json::Array(items) => { println!("[{}", items.len()); items.iter().for_each(dump) }
        Json::Object(fields) => {
            println!("{{{}", fields.len());
            for key in fields.keys() { text(key); dump(&v[key.as_str()]) }
        }
    }
}
fn main() {
    for text in std::env::args().skip(1) {
        match Json::parse(&text) { Some(v) => dump(&v), None => eprintln!("cannot read JSON") }
    }
}
"""
READABLE = [
    r' { "" : [ ] , "a\"b" : { } , "c" : [ [ 1 , [ null ] ] , { "d" : [ true , false ] } ] } ',
    r'["\"\\\/\b\f\n\r\t", "\\", "\\u0041", "\u0041\u00e9\u20AC\ud83c\udca1", "é€🂡", "]},"]',
    "\t[0,-1,9.5,2147483647,-1.25e2,1E+3,5e-1]\r\n",
    json.dumps(list(range(2000))),
    "7",
]
UNREADABLE = ["", '["open', '"\\', '"\\q"', '"\\u12"', "[1 2]", "[1,]", '{"a" 1}', '{"a":1', "1 1"]


def dumped(value):
    if isinstance(value, dict):
        return [f"{{{len(value)}", *(line for pair in value.items() for line in dumped_all(pair))]
    if isinstance(value, list):
        return [f"[{len(value)}", *dumped_all(value)]
    if isinstance(value, str):
        return ["s" + value.encode().hex()]
    return [json.dumps(value) if value is None or isinstance(value, bool) else f"{value:.3f}"]


def dumped_all(values):
    return [line for value in values for line in dumped(value)]


@pytest.mark.parametrize(
    ("language", "name", "source", "build", "run"),
    [
        pytest.param(
            *("c", "dump.c", C_DUMP, "cc -Wall -Wextra -Werror -o dump dump.c", "./dump"),
            marks=pytest.mark.needs("cc"),
            id="c",
        ),
        pytest.param(
            *("cpp", "dump.cpp", CPP_DUMP, "c++ -std=c++20 -Wall -Werror dump.cpp", "./a.out"),
            marks=pytest.mark.needs("c++"),
            id="cpp",
        ),
        pytest.param(
            *("java", "Dump.java", JAVA_DUMP, "javac Dump.java Bot.java", "java -cp . Dump"),
            marks=pytest.mark.needs("javac", "java"),
            id="java",
        ),
        pytest.param(
            *("rust", "dump.rs", RUST_DUMP, "rustc --edition=2021 dump.rs", "./dump"),
            marks=pytest.mark.needs("rustc"),
            id="rust",
        ),
    ],
)
def test_a_json_reader_agrees_with_pythons(tmp_path, language, name, source, build, run):
    def call(command, *texts):
        environment = {**os.environ, "LC_ALL": "C.UTF-8"}
        words = [*command.split(), *texts]
        return subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)

    for file_name, content in files_of_starter(STARTERS[language]).items():
        (tmp_path / file_name).write_bytes(content)
    (tmp_path / name).write_text(source)
    built = call(build)
    assert built.returncode == 0, built.stderr

    done = call(run, *READABLE, *UNREADABLE)
    assert done.stdout.split() == dumped_all(map(json.loads, READABLE))
    assert done.stderr.count("cannot read JSON") == len(UNREADABLE)


def test_a_copy_of_a_bundled_bot_plays_as_it_does(arena):
    assert "Start reading in better/bot.py" in arena("new", "better", "--from", "Heuristic").stdout
    question = ("./better", "heuristic", "--game", "cego", "--boards", 3, "--format", "json")
    answer = json.loads(arena("compare", *question).stdout)
    assert (answer["difference"], answer["faults"]) == (0, {"a": 0, "b": 0})
    assert "Did you mean 'heuristic'" in arena.refusal("new", "x", "--from", "heurisitc")
    assert "in Python" in arena.refusal("new", "x", "--from", "greedy", "--language", "c")
    assert not (arena.folder / "x").exists()
