"""The calls that the referee makes for a build: they work in its folders, and nowhere else."""

import pytest
from msgspec.structs import replace

from arena.bots.programs import build_program
from arena.sandbox.job import JobLimits, run_job


@pytest.fixture
def first_landlock(monkeypatch):
    """The kernel treats a ruleset made for version 1 as that version did."""
    monkeypatch.setattr("landlockpy._syscall.abi_version", lambda: 1)


@pytest.mark.needs("cc")
def test_a_build_runs_the_program_that_it_has_linked(build):
    source = 'int puts(const char *); int main(void) { puts("made"); }'
    done = build(f"echo '{source}' > a.c && cc a.c && ./a.out && cc -o $TMPDIR/b a.c && $TMPDIR/b")
    assert done == (None, "made\nmade\n", False)


@pytest.mark.parametrize(
    "call",
    [
        "os.chmod(path, 0o4777)",
        "os.fchmod(os.open(path, os.O_RDONLY), 0o4777)",
        "os.chmod(os.path.basename(path), 0o4777, dir_fd=os.open(folder, os.O_PATH))",
        "os.chmod(os.path.relpath(path), 0o4777)",
        "os.chmod('/proc/self/fd/%d' % os.open(path, os.O_PATH), 0o4777)",
    ],
)
def test_a_mode_changes_only_in_the_builds_own_folder(referee, call):
    files = [referee.folder / name / "file" for name in ("built", "built-too")]
    for file in files:
        file.parent.mkdir()
        file.touch(0o600)
        code = f"import os; path, folder = '{file}', '{file.parent}'; {call}"
        program = build_program(("python", "-c", code), files[0].parent, confined=True)
        readable = replace(program, runtime=(*program.runtime, str(file.parent)))
        assert run_job(readable, referee.bot_store.sandbox_config, JobLimits()) == (None, "", False)
    inside, outside = (file.stat().st_mode & 0o7777 for file in files)
    assert outside == 0o600
    assert inside == (0o600 if "/proc" in call else 0o700)


def test_a_link_out_of_the_folder_is_not_followed(referee, build, first_landlock):
    (outside := referee.folder / "outside").mkdir()
    (outside / "canary").touch(0o600)
    (referee.folder / "built/link").symlink_to(outside)
    build("chmod 777 link/canary; touch mine; mv mine link/; mv link/canary .")
    assert [(file.name, file.stat().st_mode & 0o777) for file in outside.iterdir()] == [
        ("canary", 0o600)
    ]


def test_under_the_first_landlock_a_file_moves_between_the_builds_folders(
    referee, build, first_landlock
):
    canary = referee.folder / "canary"
    canary.touch()
    code = f"""
import os
os.mkdir("deps"), open("made", "w").close()
os.rename("made", "deps/one")
os.rename("one", "two", src_dir_fd=os.open("deps", 0), dst_dir_fd=os.open(".", 0))
for old, new in (("two", "../stolen"), ("{canary}", "taken"), ("none", "deps/none"), (".", "deps/x")):
    try:
        os.rename(old, new)
    except OSError as error:
        print(error.errno)
"""  # noqa: E501
    assert len(build(("python", "-c", code)).output.split()) == 4
    assert sorted(path.name for path in (referee.folder / "built").rglob("*")) == ["deps", "two"]
    assert canary.exists()


def test_with_no_listener_a_build_runs_and_changes_no_mode(referee, build, monkeypatch):
    def refuse(*_):
        raise OSError("a container has the listener")

    monkeypatch.setattr("arena.sandbox.kernel.load_listening_filter", refuse)
    (canary := referee.folder / "canary").touch(0o600)
    assert build(f"touch made && chmod 777 made {canary}") == (None, "", False)
    assert canary.stat().st_mode & 0o777 == 0o600
    assert not (referee.folder / "built/made").stat().st_mode & 0o100
