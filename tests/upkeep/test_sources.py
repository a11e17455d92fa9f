from arena.bots.starters import STARTERS, files_of_starter
from arena.bundled import bundled_bots
from arena.contest.entrants import identical_entries
from arena.store.home import Home
from tests.upkeep.term import FORMULA, ZOE, chatty, enter, entry_of, files_in, sheet_of

CODE = "import helper\nprint(helper.X)\n"


def test_copies_are_flagged_whatever_their_names_manifest_and_line_endings(arena):
    files = {"bot.py": CODE, "helper.py": "X = 1\n"}
    disguised = {
        "main.py": "\ufeff" + CODE.replace("\n", "\r\n"),
        "lib/other.py": "X = 1",
        "bot.toml": 'name = "mine"',
    }
    starter = files_of_starter(STARTERS["java"], ["coch"])
    bots = {
        "ana": ("Ana", files),
        "ben": ("Ben", files),
        "cy": ("Cy", disguised),
        "di": ("Di", files | {"helper.py": "X = 2\n"}),
        "di-again": ("DI", files | {"helper.py": "X = 2\n"}),
        "ed": ("Ed", starter),
        "flo": ("Flo", {"bot.py": (bundled_bots()["greedy"] / "bot.py").read_bytes()}),
        "gil": ("Gil", {"Bot.java": starter["Bot.java"] + b"// better"}),
        "hal": ("", {"bot.toml": 'run = "python -c 1"'}),
        "ida": ("", {"bot.toml": 'run = "python -c 2"'}),
        "jo": ("", {"bot.toml": 'run = "python -c 2"'}),
    }
    entries = [enter(arena, name, *bot) for name, bot in bots.items()]
    flags = identical_entries(Home(arena.home), entries)
    assert {entry.name: flag for entry, flag in flags.items()} == {
        "ana": "Ben (same version); Cy (same source)",
        "ben": "Ana (same version); Cy (same source)",
        "cy": "Ana, Ben (same source)",
        "ed": "the untouched java starter",
        "flo": "the bundled bot greedy",
        "ida": "jo (same version)",
        "jo": "ida (same version)",
    }


def test_the_rated_source_is_written_and_a_copy_is_flagged_to_the_organiser_alone(term):
    enter(term, "zoe", ZOE, {"bot.py": "# not rated"})
    enter(term, "copy", "Cy", {"x.py": chatty("zoe-second")})
    done = term("sources", "--out", "out")
    written = files_in(term.folder / "out")
    assert {name.split("/")[0] for name in written} == {"Zoë-Équipe", "1-1", "Cy"}
    assert written["Zoë-Équipe/bot.py"] == written["Cy/x.py"] == chatty("zoe-second").encode()
    assert "Cy (same source)" in done.stdout
    assert {row["owner"]: row["identical_to"] for row in sheet_of(term("grades"))} == {
        ZOE: "Cy (same source)",
        "Cy": f"{ZOE} (same source)",
        f"'{FORMULA}": "",
    }
    term("report", "--out", "site", "--replays", 0)
    assert not any(b"same source" in page for page in files_in(term.folder / "site").values())
    assert "is not empty" in term.refusal("sources", "--out", "out")


def test_a_frozen_version_is_written_before_it_has_played(term):
    enter(term, "zoe", ZOE, {"bot.py": "# rated in neither"})
    enter(term, "cy", "Cy", {"bot.py": "# frozen"})
    term("freeze", "cup.toml", "--latest")
    enter(term, "cy", "Cy", {"bot.py": "# late"})
    term("sources", "cup", "--out", "out")
    assert files_in(term.folder / "out")["Cy/bot.py"] == b"# frozen"


def test_each_owner_gets_a_safe_folder_of_their_own(arena):
    owners = [
        "../../up",
        "/etc",
        "a b",
        "A/B",
        "CON",
        "arena.db",
        ".",
        "..",
        "語" * 200,
        "\x1b[31m",
    ]
    for number, owner in enumerate(owners):
        enter(arena, f"bot{number}", owner, {"bot.py": f"# {number}"})
    for name in ("one", "two", "withdrawn"):
        enter(arena, name, "several", {"bot.py": f"# {name}"})
    arena("withdraw", "withdrawn")
    assert "\x1b" not in arena("sources", "--out", "deep/out").stdout
    out = arena.folder / "deep/out"
    written = files_in(out)
    assert (written.pop("several/one/bot.py"), written.pop("several/two/bot.py")) == (
        b"# one",
        b"# two",
    )
    assert sorted(written.values()) == [f"# {number}".encode() for number in range(len(owners))]
    folders = {name.removesuffix("/bot.py").lower() for name in written}
    assert len(folders) == len(owners)
    assert folders.isdisjoint({"con", "arena.db"})
    assert not any("/" in name or name.startswith(".") for name in folders)
    assert not any(path.stat().st_mode & 0o077 for path in (out, *out.rglob("*")))


def test_a_damaged_snapshot_is_named_and_the_rest_are_written(term):
    (term.home / "bots" / entry_of(term, "ben").version / "bot.py").unlink()
    assert "snapshots are damaged: ben." in term("sources", "--out", "out", status=1).stderr
    assert [each.name for each in (term.folder / "out").iterdir()] == ["Zoë-Équipe"]
