"""The wheels that the start page offers."""

import io
import shutil
import subprocess
import sys
import zipfile

import pytest

from arena.bundled import bundled_bots, bundled_tournaments, shipped_files
from arena.web.pages import kit
from tests.support.plug_ins import ROOT


def test_the_kit_has_every_bundled_bot_and_tournament():
    names = [name for name, _ in shipped_files()]
    assert {f"agents/{bot}/bot.py" for bot in bundled_bots()} < {*names}
    assert {f"tournaments/{name}.toml" for name in bundled_tournaments()} < {*names}


def test_what_an_organiser_has_put_among_our_files_stays_out(tmp_path, monkeypatch):
    ours = tmp_path / "arena"
    private = ["bundled/agents/solution/bot.py", "bundled/tournaments/final.toml", ".env"]
    public = ["bundled/agents/random/bot.py", "games/played/__init__.py", "games/registry.py"]
    for name in (*private, *public, "games/secret/__init__.py"):
        (ours / name).parent.mkdir(parents=True, exist_ok=True)
        (ours / name).write_text("")
    monkeypatch.setattr(kit.arena, "__file__", str(ours / "__init__.py"))
    monkeypatch.setattr("arena.bundled._folder", lambda name: ours / "bundled" / name)
    wheel = zipfile.ZipFile(io.BytesIO(kit.wheel_of.__wrapped__("trick-arena", ("played",))))
    found = [name.removeprefix("arena/") for name in wheel.namelist() if "dist-info" not in name]
    assert sorted(found) == public


MAKE_WHEEL = """
import sys
from arena.web.pages import kit
package = kit.packages_for(["schnapsen"])[1]
open(kit.wheel_name(package), "wb").write(kit.wheel_of(package, ()))
"""


@pytest.mark.slow
def test_a_plug_in_that_pip_installed_can_be_installed_from_its_wheel(arena):
    def pip_install(what, target):
        words = ("install", "--quiet", "--no-deps", "--target", target, what)
        subprocess.run([sys.executable, "-m", "pip", *words], cwd=arena.folder, check=True)
        arena.environment["PYTHONPATH"] = str(arena.folder / target)

    shutil.copytree(ROOT / "examples/schnapsen", arena.folder / "source")
    pip_install("./source", "at-the-host")
    command = [sys.executable, "-c", MAKE_WHEEL]
    subprocess.run(command, cwd=arena.folder, env=arena.environment, check=True)
    pip_install(*arena.folder.glob("*.whl"), "at-home")
    assert (
        "schnapsen"
        in arena(
            "compare", "random", "passive", "--game", "schnapsen", "--boards", 1, "--format", "json"
        ).stdout
    )
