"""Keeping packages: once each, unchanged, and with nothing for bots to signal through."""

import multiprocessing
import os
import shutil
import signal
import time
from concurrent.futures import ProcessPoolExecutor

import msgspec
import pytest

from arena.bots.packages import fetching
from arena.bots.packages.package_store import sealed_folder
from arena.errors import InputError
from arena.locks import alone_with
from arena.records.packages import Package, PackageRules

SPAWN = multiprocessing.get_context("spawn")


@pytest.mark.slow
def test_bots_that_ask_at_once_share_one_download_and_one_copy(registry, store, needs):
    for name in ("Big-One", "a", "b"):
        file = registry.wheel(name, "1.0")
    registry.pages["/simple/big-one/"] = registry.pages["/simple/Big-One/"]
    lists = ["big-one", "big-one", "big_one>=1\na", "big-one==1.0\nb"]
    wanted = [needs({"requirements.txt": each}) for each in lists]
    with ProcessPoolExecutor(len(lists), SPAWN) as pool:
        locks = list(pool.map(store.lock, wanted, [PackageRules()] * len(lists)))
    assert sorted(registry.downloads) == ["Big_One-1.0-py3-none-any.whl", f"a{file[1:]}", file]
    folders = {store.installed(each.packages).python_path for each in locks}
    assert len(folders) == 3
    assert len({(folder / "Big_One.py").stat().st_ino for folder in folders}) == 1


def test_a_slow_fetch_does_not_hold_up_another_bots(registry, store, lock, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_WAIT_SECONDS", 0.1)
    registry.wheel("a", "1.0")
    with alone_with(store.builds / "fetching"):
        assert [package.name for package in lock("a").packages] == ["a"]


@pytest.mark.slow
def test_damage_is_mended_from_the_archive_or_else_by_the_locked_hash(
    registry, lock, store, printed
):
    registry.wheel("a", "1.0")
    locked = lock("a")
    stored = msgspec.json.decode(msgspec.json.encode(locked.packages), type=tuple[Package, ...])
    assert {stored} == {locked.packages}
    folder, archive = store.installed(stored).python_path, store.archive(stored[0])

    def change_unseen():
        before = (file := folder / "a.py").stat()
        file.chmod(0o700)
        file.write_text("VERSION = '6.6'")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def is_mended():
        code = "import a; print(a.VERSION, open(a.__file__).read())"
        return printed(locked, code) == "1.0 VERSION = '1.0'" and not (folder / "b.py").exists()

    registry.requests.clear()
    damages = [change_unseen, (folder / "a.py").unlink, (folder / "b.py").touch]
    for damage in (*damages, lambda: shutil.rmtree(store.builds)):
        damage()
        assert is_mended()
    assert registry.requests == []

    registry.wheel("a", "2.0")
    registry.wheel("a", "1.0", {"a.py": "VERSION = 'preferred'"}, tag="1-py3-none-any")
    archive.write_bytes(b"damaged")
    shutil.rmtree(store.builds)
    assert is_mended()

    registry.wheel("a", "1.0", {"a.py": "VERSION = 'replaced'"})
    archive.unlink()
    shutil.rmtree(store.builds)
    with pytest.raises(InputError, match=r"a 1\.0 is lost or damaged, and the registry no longer"):
        store.installed(stored)


def fill(folder):
    (folder / "inner").mkdir()
    (folder / "inner/file").write_text("whole")
    (folder / "link").symlink_to("inner/file")


def test_reading_leaves_no_trace_even_in_a_copy_of_the_home(tmp_path):
    sealed_folder(tmp_path / "first/a", fill, str(tmp_path))
    shutil.copytree(tmp_path / "first", tmp_path / "copy", True, copy_function=shutil.copyfile)
    folder = sealed_folder(tmp_path / "copy/a", pytest.fail, str(tmp_path))
    paths = [folder, *folder.rglob("*")]
    before = [path.lstat().st_atime_ns for path in paths]
    assert (folder / "link").read_text() == "whole"
    assert [path.lstat().st_atime_ns for path in paths] == before
    assert min(before) > time.time_ns()
    assert (folder / "inner/file").stat().st_mode & 0o777 == 0o500


def test_a_process_killed_while_it_unpacks_leaves_nothing_half_made(tmp_path):
    def die(folder):
        (folder / "half").touch()
        os.kill(os.getpid(), signal.SIGKILL)

    arguments = (tmp_path / "a", die, str(tmp_path))
    child = multiprocessing.get_context("fork").Process(target=sealed_folder, args=arguments)
    child.start(), child.join()
    assert child.exitcode == -signal.SIGKILL
    assert sorted(os.listdir(sealed_folder(tmp_path / "a", fill, str(tmp_path)))) == [
        "inner",
        "link",
    ]


@pytest.mark.parametrize(
    "package",
    [
        Package("python", "a", "1.0", "0" * 64, "a-1.0-cp39-cp39-manylinux2014_x86_64.whl"),
        Package("npm", "a", "1.0", "0" * 64, "a-1.0.tgz", platform="aix-ppc64"),
    ],
)
def test_a_lock_from_another_python_or_machine_is_refused_in_words(store, registry, package):
    with pytest.raises(InputError, match=r"a 1\.0 is locked as .* submit it again here"):
        store.installed([package])
