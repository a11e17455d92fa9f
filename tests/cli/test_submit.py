import csv
import io
import zipfile

from tests.support.sources import LAST_LEGAL, PLAIN, bot

ONE_GAME = 'games = ["coch"]'


def test_a_whole_class_is_taken_past_the_bad_entries(arena):
    arena.write("entries/Ana Silva.py", PLAIN)
    arena.write("entries/broken.py", "def (")
    arena.write("entries/notes.txt", "hello")
    arena.write("entries/random.py", PLAIN)
    arena.write("entries/twin/main.py", PLAIN)
    arena.write("entries/twin/bot.toml", 'name = "ana-silva"')
    with zipfile.ZipFile(arena.folder / "entries/zoe.zip", "w") as archive:
        archive.writestr("final/play", "#!/usr/bin/env python3\r\n" + LAST_LEGAL)
        archive.writestr("final/bot.toml", f'{ONE_GAME}\nrun = "./play"')
        archive.writestr("__MACOSX/final/._play", "junk")
    entries = sorted(f"entries/{path.name}" for path in (arena.folder / "entries").iterdir())
    done = arena("submit", *entries, status=2)
    verdicts = [line for line in done.stdout.splitlines() if not line.startswith(" ")]
    assert [line.split(",")[0] for line in verdicts] == [
        "Ana-Silva: submitted",
        "zoe: submitted",
        "2 of 6 accepted.",
        "Refused: entries/broken.py",
    ]
    for cause in ("SyntaxError", "notes.txt: a bot is", "'random' is reserved", "is also named"):
        assert cause in done.stderr
    assert arena("bots").stdout.count("submitted") == 2


def test_one_owner_cannot_replace_anothers_bot(arena):
    arena.write("a/bot.toml", ONE_GAME)
    arena.write("a/bot.py", PLAIN)
    arena("submit", "a", "--name", "ace", "--owner", "ann")
    listed = arena("bots").stdout
    arena.write("a/bot.py", LAST_LEGAL)
    for other in (["--owner", "bob"], []):
        assert "another owner" in arena.refusal("submit", "a", "--name", "ACE", *other)
    assert arena("bots").stdout == listed
    assert "ace: submitted" in arena("submit", "a", "--name", "ACE", "--owner", "ann").stdout
    assert "(no. 2)" in arena("bots").stdout


def test_a_version_is_a_snapshot_that_a_failed_one_does_not_replace(arena):
    arena.write("a/bot.toml", ONE_GAME)
    arena.write("a/bot.py", PLAIN)
    arena("submit", "a")
    listed = arena("bots").stdout
    arena.write("a/bot.py", "broken")
    arena("submit", "a", status=1)
    (arena.folder / "a").rename(arena.folder / "gone")  # So that the name can only be the entry's.
    assert arena("bots").stdout == listed
    assert "a: passed" in arena("check", "a").stdout


def test_bad_names_are_refused(arena):
    arena.write("a.py", PLAIN)
    for name in ("../up", "=1+1", "a\x1b[2Jb", "x" * 65, "House", ""):
        assert "\x1b" not in arena.refusal("submit", "a.py", "--name", name)
    assert "unknown bot" in arena.refusal("withdraw", "a")


def test_strangers_text_stays_text(arena):
    owners = {"007": "=1+1", "red": "\x1b[31m<b>|\x9b\r\n@x;=2"}
    arena.write("a/bot.toml", ONE_GAME)
    arena.write("a/bot.py", bot(start="say('\\x1b]0;title\\x07 \\u202e =1+1')"))
    for name, owner in owners.items():
        arena("submit", "a", "--name", name, "--owner", owner)
    outputs = [arena("run", arena.write("t.toml", f"{ONE_GAME}\nboards = 1"))]
    outputs += [arena(*command) for command in (["bots"], ["logs", "red"], ["export"])]
    outputs += [arena("rankings", "--format", style) for style in ("json", "markdown", "csv")]
    for done in outputs:
        assert (done.stdout + done.stderr).replace("\n", "").isprintable()
    assert " 007 " in outputs[0].stdout
    assert "\\x1b]0;title\\x07 \\u202e =1+1" in outputs[2].stdout
    assert "\\<b\\>\\|" in outputs[-2].stdout
    assert {row["bot"]: row["owner"] for row in arena.rankings()["overall"]} == owners
    cells = {row["bot"]: row["owner"] for row in csv.DictReader(io.StringIO(outputs[-1].stdout))}
    assert cells == {"007": "'=1+1", "red": "\\x1b[31m<b>|\\x9b\\r\\n@x;'=2"}


def test_in_a_batch_a_bot_toml_cannot_take_another_entrys_name(arena):
    for student, settings in (("aaron", 'name = "zoe"'), ("mia", ""), ("zoe", "")):
        arena.write(f"{student}/bot.py", f"{PLAIN}# {student}")
        arena.write(f"{student}/bot.toml", f"{ONE_GAME}\n{settings}")
    assert "Refused: aaron\n" in arena("submit", "aaron", "zoe", status=2).stdout
    assert "Refused: aaron\n" in arena("submit", "aaron", "mia", status=2).stdout
    assert ", from zoe\n" in arena("submit", "aaron").stdout
