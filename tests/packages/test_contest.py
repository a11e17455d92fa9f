"""Bots with packages, through the `arena` command."""

import json
import re
import shutil
import sysconfig

import pytest

from tests.execution.dask_cluster import LocalCluster
from tests.support.command import PATIENCE, bots_of, faults_in, matching, wait_until
from tests.support.sources import PLAIN, at_request, bot

pytestmark = pytest.mark.slow

TOURNAMENT = 'seed = 1\ngames = "coch"\nboards = 2\nrounds = {}'
# Each bot crashes unless it sees its own version, compiled, beside the host's packages.
WANTS = """
    import os, shared, msgspec
    assert shared.VERSION == {!r} and os.path.exists(shared.__spec__.cached)
    assert not os.access(os.environ["HOME"] + "/hooked", os.F_OK)
    try:
        open(shared.__file__, "a")
    except OSError:
        pass
    else:
        raise SystemExit("it can write to a shared file")
"""
NODE_BOT = """
if (require("shared") !== "1.0.0") process.exit(1);
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "hello") console.log('{"type":"ready"}');
  if (message.type === "act")
    console.log(JSON.stringify({ id: message.id, action: message.legal[0] }));
});
"""


@pytest.fixture
def entered(registry, arena):
    """A home with two bots whose versions of one package conflict."""
    hook = "import os; os.mkdir(os.environ['HOME'] + '/hooked')"
    for name, requirement, version in [("old", "shared<2", "1.0"), ("new", "shared", "2.0")]:
        registry.wheel("shared", version, {"shared.py": f"VERSION = {version!r}", "a.pth": hook})
        arena.write(f"{name}/requirements.txt", requirement)
        arena.write(f"{name}/bot.py", bot(start=WANTS.format(version)))
    arena.write("t.toml", TOURNAMENT.format(1))
    report = arena("submit", "old", "new", "--tournament", "t.toml").stdout
    assert "shared 1.0" in report
    assert "shared 2.0" in report
    return arena


def test_conflicting_versions_play_and_are_rebuilt_from_the_lock(entered, registry):
    def play(rounds):
        shutil.rmtree(entered.home / "builds")
        entered("run", entered.write("t.toml", TOURNAMENT.format(rounds)))
        assert (entered.stored_matches(), faults_in(entered)) == (rounds, [])

    registry.wheel("shared", "1.5"), registry.wheel("shared", "3.0")
    shutil.rmtree(entered.home / "packages")
    play(1)
    registry.close()
    play(2)
    assert len(list(entered.home.glob("packages/*/*"))) == 2


@pytest.mark.needs("node", "npm")
def test_a_worker_with_no_registry_is_sent_the_packages(entered, registry, tmp_path_factory):
    registry.npm("shared", "1.0.0")
    entered.write("node/bot.js", NODE_BOT)
    entered.write("node/package.json", json.dumps({"dependencies": {"shared": "^1"}}))
    entered("submit", "node", "--tournament", "t.toml")
    registry.close()
    with LocalCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.worker("one")
        entered("run", "t.toml", "--scheduler", cluster.address)
        assert len(matching(cluster.folder, "one/**/trick-arena/packages/*/*")) == 3
    assert (entered.stored_matches(), faults_in(entered)) == (3, [])


def submit(arena, requirement, source=PLAIN, rules="", **options):
    arena.write("ace/requirements.txt", requirement)
    arena.write("ace/bot.py", source)
    cup = 'games = "coch"\nboards = 1\nbots = ["ace", "passive"]\nlimits.move_seconds = 1000\n'
    return arena("submit", "ace", "--tournament", arena.write("t.toml", cup + rules), **options)


def test_a_bot_that_plays_without_its_requirements_enters_with_a_warning(registry, arena):
    assert "no wheel of it" in submit(arena, "absent").stderr
    registry.wheel("msgspec", "0.1", {"msgspec.py": "raise ImportError('too old')"})
    done = submit(arena, "msgspec", bot("import msgspec"))
    assert "it plays without its packages" in done.stderr
    assert "too old" in done.stderr
    assert "Package:" not in done.stdout


def test_a_bot_that_cannot_do_without_them_is_told_both_failures(registry, arena):
    refusal = submit(arena, "absent", bot("import absent"), status=1).stderr
    assert "no wheel of it" in refusal
    assert "No module named 'absent'" in refusal


def test_the_contests_rules_hold_for_a_new_lock_and_for_a_stored_one(registry, arena):
    registry.wheel("shared", "1.0")
    none = 'packages.allow = "none"'
    refusal = submit(arena, "shared", bot("import shared"), none, status=1).stderr
    assert "this contest allows no packages" in refusal
    assert registry.requests == []
    submit(arena, "shared", bot("import shared"))
    arena.write("spare/requirements.txt", "shared")
    arena.write("spare/bot.py", PLAIN)
    arena("submit", "spare", "--tournament", "t.toml")
    strict = f'games = "coch"\nboards = 1\nbots = ["ace", "spare", "passive"]\n{none}'
    warnings = arena("run", arena.write("strict.toml", strict)).stderr
    assert re.search("ace was entered with packages .* is left out", warnings)
    assert re.search("spare was entered with packages .* plays without them", warnings)
    assert {row["bot"] for row in arena.rankings()["overall"]} == {"spare", "passive"}
    arena("submit", "spare")
    assert "Package: shared 1.0" in arena("check", "spare", "--tournament", "t.toml").stdout


def test_a_lock_for_another_machine_is_made_afresh_by_submitting_again(registry, arena):
    platform = sysconfig.get_platform().replace("-", "_")
    registry.wheel("shared", "1.0", tag=f"py3-none-{platform}")
    submit(arena, "shared", bot("import shared"))
    registry.wheel("shared", "1.1")
    other = """
        from packaging import tags
        tags.sys_tags = lambda: [tags.Tag("py3", "none", "any")]
    """
    assert "submit it again here" in arena.patched(other, "run", "t.toml", status=2).stderr
    assert "shared 1.1" in arena.patched(other, "submit", "ace").stdout
    arena.patched(other, "run", "t.toml")
    assert faults_in(arena) == []


def test_a_package_lost_during_play_stops_the_run_and_is_then_mended(registry, arena):
    registry.wheel("shared", "1.0")
    (gate := arena.folder / "gate").touch()
    waiting = at_request(1, f"while not os.path.exists('{gate}'): time.sleep(0.01)")
    submit(arena, "shared", "import shared\n" + waiting)
    gate.unlink()
    run = arena.start("run", "t.toml")
    wait_until(lambda: len(bots_of(run)) == 4)
    next(arena.home.glob("builds/packages/linked/*/shared.py")).unlink()
    gate.touch()
    assert "a file of ace" in run.communicate(timeout=PATIENCE)[1]
    assert (run.returncode, arena.stored_matches()) == (1, 0)
    arena("run", "t.toml")
    assert faults_in(arena) == []


def test_a_bot_whose_packages_are_refused_is_not_told_to_list_them(registry, arena):
    registry.wheel("big", "1.0", {"big.py": "#" * 2_000_000})
    arena.write("ace/requirements.txt", "big")
    arena.write("ace/bot.py", bot("import big"))
    arena.write("t.toml", 'games = "coch"\npackages.max_mb = 1')
    refusal = arena("submit", "ace", "--tournament", "t.toml", status=1).stderr
    assert "Likely cause: it has none of its packages" in refusal
    assert "List its package" not in refusal
