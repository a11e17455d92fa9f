import re
import shutil
from pathlib import Path

import pytest

from arena.store.database import open_database
from arena.store.home import Home
from arena.store.owners import Invitations, hash_of
from arena.store.uploads import Uploads
from tests.upkeep.term import CUP, entry_of, files_in, upload

OLD_HOMES = sorted((Path(__file__).parents[1] / "store/homes").glob("*/home"))


def test_a_backup_is_a_private_home_that_exports_the_same_and_plays_on(term):
    queued = upload(term, "queued", None)
    term.write(".arena/naming.key", "key")
    term.write(".arena/reports/red.txt", "report")
    export, copy = term("export").stdout, term.folder / "deep/copy"
    # One open connection keeps the token in the journal, and a writer is partway through.
    with open_database(Home(term.home), create=True) as database:
        token = Invitations(database).issue("ana")
        with database.writing():
            uncommitted = Invitations(database).issue("ben")
            term("backup", "deep/copy")
    assert not any(path.stat().st_mode & 0o077 for path in (copy, *copy.rglob("*")))
    for name in ("naming.key", "reports/red.txt", "arena.log", ".gitignore"):
        assert (copy / name).read_bytes() == (term.home / name).read_bytes()
    with open_database(Home(copy), create=False) as database:
        assert Invitations(database).find(hash_of(token)).owner == "ana"
        assert Invitations(database).find(hash_of(uncommitted)) is None
        assert Uploads(database).queue() == [queued]
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    shutil.rmtree(term.home)
    term.environment["ARENA_HOME"] = str(copy)
    assert term("export").stdout == export
    term("run", term.write("cup.toml", CUP + "rounds = 2"), "--workers", 1)
    assert term.rankings()["matches_played"] == 6 + 4  # Four are of the gauntlet.


def test_a_folder_that_is_in_use_or_inside_the_home_is_refused(term):
    term.write("full/thesis.txt", "mine")
    (term.folder / "link").symlink_to(term.home)
    assert "is not empty" in term.refusal("backup", "full")
    assert "a file is in the way" in term.refusal("backup", "full/thesis.txt")
    assert "inside the home" in term.refusal("backup", "link/copy")
    assert "no home to copy" in term.refusal("--home", "nowhere", "backup", "copy")
    assert files_in(term.folder / "full") == {"thesis.txt": b"mine"}
    assert not any((term.folder / name).exists() for name in ("link/copy", "nowhere", "copy"))


@pytest.mark.parametrize("step", ["shutil.copyfile", "os.fsync"])
def test_a_killed_backup_is_no_home_and_can_be_made_again(term, step):
    term.patched(f"import os, shutil; {step} = lambda *_: os._exit(9)", "backup", "copy", status=9)
    assert not [*(term.folder / "copy").rglob("arena.db")]
    term("backup", "copy")
    assert term("--home", "copy", "export").stdout == term("export").stdout
    assert not [*(term.folder / "copy").glob("*unfinished*")]


def test_a_full_disk_leaves_nothing(term):
    full = """
        import errno, shutil
        def copyfile(source, target):
            raise OSError(errno.ENOSPC, "", target)
        shutil.copyfile = copyfile
    """
    assert "the disk is full" in term.patched(full, "backup", "copy", status=1).stderr
    assert not [*(term.folder / "copy").iterdir()]


def test_the_damage_that_a_backup_shares_is_told(term):
    version = entry_of(term, "ben").version
    (term.home / "bots" / version / "bot.py").unlink()
    assert f"version {version[:8]} is damaged" in term("backup", "copy", status=1).stderr
    assert term("--home", "copy", "export").stdout == term("export").stdout


@pytest.mark.slow
@pytest.mark.parametrize("old", OLD_HOMES, ids=lambda home: home.parent.name)
def test_a_home_of_an_earlier_release_can_be_pruned_copied_and_graded(arena, old):
    shutil.copytree(old, arena.home)
    export = arena("export").stdout
    arena("prune", "--older-than", 0, "--yes")
    arena("backup", "copy")
    assert arena("--home", "copy", "export").stdout == export
    has_entrants = old.parent.name != "6-settle"  # Only bundled bots play there.
    last = arena.rankings()["tournament"]
    assert (",ranked," in arena("--home", "copy", "grades", last).stdout) == has_entrants
    assert re.search(r"finished|closed", arena("tournaments").stdout)
