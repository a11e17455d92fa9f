"""Choosing tarballs with the real npm, and what an entrant's packages cannot make it do."""

import json
import os
import shutil
import subprocess

import pytest

from arena.bots.packages.rules import node_platform
from arena.errors import CheckError, InputError, RegistryError
from arena.records.packages import PackageRules
from tests.support.registry import tarball

pytestmark = [pytest.mark.slow, pytest.mark.needs("node", "npm")]


def places(locked):
    return {place: package.version for package in locked.packages for place in package.places}


def test_versions_nest_peers_are_shared_and_commands_run(registry, lock, store, printed):
    registry.npm("base", "1.0.0", dependencies={"@s/old": "*"})
    registry.npm("base", "2.0.0"), registry.npm("base", "2.1.0")
    passes_on = {"index.js": "module.exports = require('base')"}
    registry.npm("@s/old", "1.0.0", passes_on, dependencies={"base": "^1"})
    command = {"cli.js": "#!/usr/bin/env node\nconsole.log(require('base'))"}
    bins = {"tool": "./cli.js", "../up": "cli.js", "out": "../../../../etc/passwd"}
    registry.npm("plug", "1.0.0", command, peerDependencies={"base": ">=1"}, bin=bins)
    locked = lock({"base": "~2.0", "@s/old": "latest", "plug": "1"})
    assert places(locked) == {
        **{"@s/old": "1.0.0", "@s/old/node_modules/base": "1.0.0"},
        **{"base": "2.0.0", "plug": "1.0.0"},
    }
    assert printed(locked, "require('base') + ' ' + require('@s/old')") == "2.0.0 1.0.0"
    (tool,) = (store.installed(locked.packages).node_modules / ".bin").iterdir()
    assert subprocess.check_output([tool], text=True) == "2.0.0\n"


def test_what_is_missing_or_for_another_host_costs_only_itself(registry, lock):
    ours, theirs = f"core-{node_platform()}", "core-win32-ia32"
    registry.npm(ours, "1.0.0", os=[node_platform().split("-")[0]])
    registry.npm(theirs, "1.0.0", os=["win32"]), registry.npm("events", "1.0.0", os=["aix"])
    registry.npm("tool", "1.0.0", optionalDependencies=dict.fromkeys((ours, theirs, "events"), "1"))
    registry.npm("user", "1.0.0", dependencies={"gone": "1"})
    locked = lock({"tool": "1", "user": "1"})
    assert [(p.name, p.platform) for p in locked.packages] == [
        (ours, node_platform()),
        ("tool", ""),
    ]
    (warning,) = locked.warnings
    assert warning.startswith("'user@1' is left out: the registry does not have 'gone@1'")
    assert not [path for path in registry.requests if theirs in path]


def test_no_script_runs_and_no_address_is_followed(registry, elsewhere, store, needs, tmp_path):
    address = elsewhere.file("evil.tgz", tarball({"package/package.json": '{"name": "evil"}'}))
    events = ("preinstall", "install", "postinstall", "prepare", "prepack", "postpack")
    scripts = dict.fromkeys(events, f"touch {tmp_path}/canary")
    evil = {"a": address, "b": f"git+{elsewhere.address}/b.git", "c": "npm:aliased@1"}
    evil |= {"d": f"file:{tmp_path}", "e": "e.tgz"}
    entry = {"version": "1.0.0", "resolved": address}
    lock_file = {"lockfileVersion": 3, "packages": {"node_modules/top": entry}}
    lock_file["packages"] |= {"node_modules/deep": entry, "": {"dependencies": {"top": "1"}}}
    npmrc = f"registry={elsewhere.address}\n@s:registry={elsewhere.address}\n"
    inside = {"npm-shrinkwrap.json": json.dumps(lock_file), ".npmrc": npmrc}
    registry.npm("top", "1.0.0", inside, dependencies={"deep": "1"}, scripts=scripts)
    registry.npm("deep", "1.0.0", dependencies={**evil, "@s/x": "1"})
    registry.npm("@s/x", "1.0.0")
    package = {"dependencies": {"top": "1", **evil}, "scripts": scripts, "workspaces": ["**"]}
    # The home may lie inside the entrant's project.
    (tmp_path / "package.json").write_text(json.dumps(package))
    (tmp_path / ".npmrc").write_text(npmrc)
    wanted = needs({"package.json": package, "package-lock.json": lock_file, ".npmrc": npmrc})
    locked = store.lock(wanted, PackageRules())
    assert list(places(locked)) == ["@s/x", "deep", "top"]
    assert sum("in the package deep 1.0.0" in each for each in locked.warnings) == len(evil)
    assert "the install script of the package top 1.0.0 is not run." in locked.warnings
    assert elsewhere.requests == []
    assert not [path for path in registry.requests if "aliased" in path]
    assert not (tmp_path / "canary").exists()


def test_a_tarball_that_escapes_or_swells_gets_nowhere(registry, lock, store, tmp_path):
    (tmp_path / "outside").mkdir()
    registry.npm("escapes", "1.0.0", {"../../../../../canary": "x"})
    registry.npm("swells", "1.0.0", {"zeros": "0" * 20_000_000})
    registry.npm("links", "1.0.0", {"out": tmp_path / "outside", "out/canary": "x"})
    for name, words in [("escapes", "leads outside"), ("swells", "over the limit of 1 MB")]:
        with pytest.raises(CheckError, match=words):
            lock({name: "1"}, max_mb=1)
    assert list(tmp_path.rglob("canary")) == []
    assert not store.archives.exists()
    folder = store.installed(lock({"links": "1"}).packages).node_modules
    assert not (folder / "links/out").is_symlink()
    assert list((tmp_path / "outside").iterdir()) == []


def test_versions_that_would_nest_for_ever_are_refused(registry, lock):
    steps = [("a", 1, "b", 1), ("b", 1, "a", 2), ("a", 2, "b", 2), ("b", 2, "a", 1)]
    for name, major, other, its_major in steps:
        registry.npm(name, f"{major}.0.0", dependencies={other: str(its_major)})
    with pytest.raises(CheckError, match="8 levels"):
        lock({"a": "1"})


def test_it_uses_the_npmrc_in_the_organisers_home(registry, lock, monkeypatch, tmp_path):
    (home := tmp_path / "organiser").mkdir()
    # Only the scope is set here, so a file that went unread would not send npm to the internet.
    (home / ".npmrc").write_text(f"@s:registry={registry.address}/npm/")
    monkeypatch.setenv("npm_config_registry", f"{registry.address}/other/")
    monkeypatch.delenv("npm_config_userconfig")
    monkeypatch.setenv("HOME", str(home))
    registry.npm("@s/a", "1.0.0")
    assert places(lock({"@s/a": "1"})) == {"@s/a": "1.0.0"}


def test_a_lost_tarball_is_fetched_again_and_checked(registry, lock, store, printed, tmp_path):
    registry.npm("a", "1.0.0")
    locked = lock({"a": "1"})

    def lose_all():
        for folder in (store.archives, store.builds, tmp_path / "npm-cache"):
            shutil.rmtree(folder)

    lose_all()
    registry.npm("a", "1.1.0")
    assert printed(locked, "require('a')") == "1.0.0"
    lose_all()
    registry.npm("a", "1.0.0", {"more.js": ""})
    with pytest.raises(InputError, match="no longer has a file with its hash"):
        store.installed(locked.packages)


@pytest.mark.parametrize(
    ("place", "failure"),
    [("/npm/", 403), ("/npm/", 503), ("/files/", "drop"), ("/files/", "cut"), ("/files/", 404)],
)
def test_a_failure_is_not_taken_for_a_missing_package(registry, lock, place, failure):
    registry.npm("a", "1.0.0")
    registry.failures[place] = failure
    with pytest.raises(RegistryError, match="npm cannot reach its registry"):
        lock({"a": "1"})


def test_no_registry_or_no_npm(registry, lock, monkeypatch):
    registry.close()
    with pytest.raises(RegistryError, match="npm cannot reach its registry"):
        lock({"a": "1"})
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(RegistryError, match="this host has no npm"):
        lock({"a": "1"})
