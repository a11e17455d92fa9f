"""Bots with packages, through the `arena` command."""

import json
import shutil

import pytest

from tests.execution.dask_cluster import LocalCluster
from tests.support.command import faults_in
from tests.support.sources import bot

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
        assert len(list(cluster.folder.glob("one/**/trick-arena/packages/*/*"))) == 3
    assert (entered.stored_matches(), faults_in(entered)) == (3, [])
