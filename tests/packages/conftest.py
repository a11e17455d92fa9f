import json
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from arena.bots.packages.needs import needs_of
from arena.bots.packages.package_store import PackageStore
from arena.records.packages import PackageRules
from arena.sandbox.program import SandboxConfig
from tests.support.registry import Registry, Server


@pytest.fixture
def registry(monkeypatch, tmp_path):
    with closing(Registry()) as registry:
        registry.use(monkeypatch, tmp_path)
        yield registry


@pytest.fixture
def elsewhere():
    """A server that an entrant would like the host to ask."""
    with closing(Server()) as server:
        yield server


@pytest.fixture
def store(tmp_path, sandbox):
    (workspace := tmp_path / "home/scratch").mkdir(parents=True)
    sandbox_config = SandboxConfig(str(workspace))
    return PackageStore(tmp_path / "home/packages", tmp_path / "home/builds", sandbox_config)


@pytest.fixture
def needs(tmp_path):
    """Reads a bot that has these files."""

    def read(files):
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        for name, content in files.items():
            content = json.dumps(content) if isinstance(content, dict) else content
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return needs_of(folder)

    return read


@pytest.fixture
def lock(store, needs, registry):
    """Locks a requirements.txt, or the dependencies of a package.json."""

    def lock(wanted, **rules):
        is_npm = isinstance(wanted, dict)
        files = (
            {"package.json": {"dependencies": wanted}} if is_npm else {"requirements.txt": wanted}
        )
        return store.lock(needs(files), PackageRules(**rules))

    return lock


@pytest.fixture
def printed(store):
    """Gives what some code prints with a lock's packages, in Python or in Node."""

    def run(locked, code):
        python_path, node_modules = store.installed(locked.packages)
        argv = [sys.executable, "-B", "-c", code] if python_path else ["node", "--print", code]
        return subprocess.check_output(
            argv,
            cwd=node_modules.parent if node_modules else "/",
            env={"PYTHONPATH": str(python_path)} if python_path else None,
            text=True,
        ).strip()

    return run
