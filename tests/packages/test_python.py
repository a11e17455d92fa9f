"""Choosing wheels with the real pip, and what an entrant's wheels cannot make it do."""

import os
import re

import pytest

from arena.bots.packages import client
from arena.bots.packages.rules import require_allowed
from arena.errors import CheckError, InputError, RegistryError
from arena.records.packages import PackageRules
from tests.support.registry import tarball, wheel

pytestmark = pytest.mark.slow


def labels(locked):
    return [package.label for package in locked.packages]


def sdist(name, canary):
    return tarball({f"{name}-1.0/setup.py": f"open({str(canary)!r}, 'w')"})


def test_dependencies_extras_and_markers_with_a_step_back(registry, lock, printed):
    optional = ["fast; extra == 'speed'", "plots; extra == 'plots'", "win; os_name == 'nt'"]
    registry.wheel("model", "1.0", requires=["base<2", "Trick.Arena>=99", *optional])
    registry.wheel("model", "2.0", requires=["base>=2"])
    for name, version in [("base", "1.0"), ("base", "2.0"), ("fast", "1.0"), ("trick-arena", "99")]:
        registry.wheel(name, version)
    locked = lock("model[speed]\nbase==1.0")
    assert (labels(locked), locked.warnings) == (["base 1.0", "fast 1.0", "model 1.0"], ())
    assert [package.is_asked_for for package in locked.packages] == [True, False, True]
    assert printed(locked, "import base, model; print(base.VERSION, model.VERSION)") == "1.0 1.0"
    assert len(registry.downloads) == len(set(registry.downloads))
    assert not [path for path in registry.requests if "arena" in path or "plots" in path]


def test_a_conflict_names_both_sides(registry, lock):
    registry.wheel("model", "1.0", requires=["base>=2"])
    registry.wheel("base", "1.0"), registry.wheel("base", "2.0")
    with pytest.raises(CheckError, match=r"base==1.0 \(for the bot\) and base>=2 \(for model 1.0"):
        lock("model\nbase==1.0")


def test_what_has_no_wheel_costs_only_itself_and_runs_no_setup_py(registry, lock, tmp_path):
    registry.python_file("source", "source-1.0.tar.gz", sdist("source", tmp_path / "canary"))
    registry.wheel("pywin32", "1.0", tag="py3-none-win_amd64")
    registry.wheel("user", "1.0", requires=["source"])
    registry.wheel("good", "1.0")
    locked = lock("good\nuser\npywin32\nsource")
    assert labels(locked) == ["good 1.0"]
    assert [each.split("'")[1] for each in locked.warnings] == ["pywin32", "source", "user"]
    assert "source (for user 1.0)" in locked.warnings[2]
    assert not (tmp_path / "canary").exists()
    assert "source-1.0.tar.gz" not in registry.downloads
    with pytest.raises(CheckError, match="has no wheel of it for Python"):
        lock("source")


def test_no_address_is_followed_at_any_depth(registry, elsewhere, store, needs, tmp_path):
    source = elsewhere.file("evil-1.0.tar.gz", sdist("evil", tmp_path / "canary"))
    built = elsewhere.file("evil-1.0-py3-none-any.whl", wheel("evil", "1.0"))
    registry.wheel("evil", "1.0")
    registry.wheel("top", "1.0", requires=["deep"])
    registry.wheel("deep", "1.0", requires=[f"evil @ {source}", f"evil @ {built}"])
    options = (
        f"{option} {elsewhere.address}" for option in ("-i", "-f", "-r", "--extra-index-url")
    )
    lines = [*options, f"evil @ {built}", source, "top"]
    locked = store.lock(needs({"requirements.txt": "\n".join(lines)}), PackageRules())
    assert labels(locked) == ["deep 1.0", "top 1.0"]
    assert ["in the package deep 1.0" in warning for warning in locked.warnings] == [True, True]
    assert elsewhere.requests == []
    assert not (tmp_path / "canary").exists()


def test_a_wheel_cannot_hook_python_or_replace_its_modules(registry, lock, printed, tmp_path):
    hook = f"import os; os.mkdir({str(tmp_path / 'canary')!r})"
    names = ("hook.pth", "sitecustomize.py", "enum/__init__.py", "typing.py", "arena/__init__.py")
    files = dict.fromkeys((*names, "old-1.0.data/purelib/more.pth"), hook)
    registry.wheel("old", "1.0", {**files, "old-1.0.data/platlib/old.py": "VERSION = 1"})
    code = """import enum, typing, arena.sdk, old, os, site
site.addsitedir(os.path.dirname(old.__file__))
print(old.VERSION, os.path.exists(old.__spec__.cached))"""
    assert printed(lock("old"), code) == "1 True"
    assert not (tmp_path / "canary").exists()


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../../../../canary": "x"}, "leads outside"),
        ({"a/" * 40 + "b": "x"}, "too long or too deep"),
        ({"a": "x", "a/b": "x"}, "both a file and a folder"),
        ({"zeros": "0" * 20_000_000}, "over the limit of 1 MB"),
    ],
    ids=["escapes", "deep", "clashes", "swells"],
)
def test_a_wheel_that_escapes_or_swells_is_not_kept(registry, lock, tmp_path, files, words):
    registry.wheel("bad", "1.0", files)
    with pytest.raises(CheckError, match=words):
        lock("bad", max_mb=1)
    kept = {path.name for path in tmp_path.rglob("*") if path.is_file()}
    assert kept == {"requirements.txt", "fetching.lock"}


def test_the_size_is_that_of_all_packages(registry, lock):
    for name in "ab":
        registry.wheel(name, "1.0", {name: "0" * 600_000})
    with pytest.raises(CheckError, match=r"unpack to 1\.1 MB, over the limit of 1 MB"):
        lock("a\nb", max_mb=1)


def test_pytorch_is_refused_with_advice_until_the_organiser_adds_its_cpu_build(
    registry, elsewhere, lock, monkeypatch
):
    registry.wheel("torch", "2.3.0", requires=["nvidia-cublas"])
    registry.wheel("nvidia-cublas", "12.1", {"big": "0" * 2_000_000})
    freeze = "nvidia-cublas==12.1\ntorch==2.3.0+cu121"
    with pytest.raises(CheckError, match=r"Export the model to ONNX .* PyTorch's CPU build"):
        lock(freeze, max_mb=1)
    file = elsewhere.file("torch-2.3.0+cpu-py3-none-any.whl", wheel("torch", "2.3.0+cpu"))
    elsewhere.pages["/cpu/torch/"] = ("text/html", f'<a href="{file}">torch</a>'.encode())
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{elsewhere.address}/cpu")
    for wanted in (freeze, "torch"):
        assert labels(lock(wanted, max_mb=1)) == ["torch 2.3.0+cpu"]


def test_a_wheel_with_no_valid_version_costs_only_itself(registry, lock):
    registry.wheel("odd", "latest"), registry.wheel("good", "1.0")
    locked = lock("good\nodd")
    assert labels(locked) == ["good 1.0"]
    assert [each.split("'")[1] for each in locked.warnings] == ["odd"]


def test_a_download_stops_at_the_limits_of_disk_memory_and_time(registry, lock, monkeypatch):
    registry.python_file("big", "big-1.0-py3-none-any.whl", bytes(110 * 2**20))
    with pytest.raises(CheckError, match="too large to fetch"):
        lock("big", max_mb=1)
    registry.wheel("wordy", "1.0", requires=["a" * 100_000_000])
    monkeypatch.setattr(client, "MAX_MEMORY_MB", 150)
    with pytest.raises(CheckError, match="too large to fetch"):
        lock("wordy")
    monkeypatch.setattr(client, "MAX_SECONDS", 0.01)
    with pytest.raises(RegistryError, match=r"more than the limit of 0\.01 s"):
        lock("big")


@pytest.mark.parametrize("status", [None, 401, 403, 429, 503])
def test_a_registry_that_fails_is_not_taken_for_a_missing_package(
    registry, lock, monkeypatch, status, caplog
):
    monkeypatch.setenv("PIP_INDEX_URL", os.environ["PIP_INDEX_URL"].replace("//", "//me:secret@"))
    registry.status_of_others = status
    if status is None:
        registry.close()
    with pytest.raises(RegistryError, match="cannot reach its registry") as caught:
        lock("a")
    assert not [word for word in ("127.0.0.1", "secret") if word in str(caught.value)]
    assert "127.0.0.1" in caplog.text
    assert "secret" not in caplog.text


@pytest.mark.parametrize("failure", ["drop", "cut", 403, 404, 503])
def test_a_file_that_cannot_be_had_is_not_taken_for_a_missing_package(
    registry, lock, failure, caplog
):
    registry.wheel("a", "1.0")
    registry.failures["/files/"] = failure
    with pytest.raises(RegistryError, match="cannot reach its registry"):
        lock("a")
    assert re.search("pip said: .*(error|connect)", caplog.text, re.IGNORECASE)


def test_a_page_that_is_no_index_is_not_taken_for_a_missing_package(registry, lock):
    registry.pages["/simple/a/"] = ("text/plain", b"Down for maintenance.")
    with pytest.raises(RegistryError):
        lock("a")


def test_an_extra_index_may_forbid_what_it_lacks(registry, lock, monkeypatch):
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{registry.address}/extra")
    registry.failures["/extra"] = 403
    registry.wheel("a", "1.0")
    for absent in ("b", "a==2"):
        with pytest.raises(CheckError, match="no wheel of it"):
            lock(absent)


def test_a_list_allows_what_its_packages_depend_on(registry, lock, store):
    registry.wheel("my-model", "1.0", requires=["base"])
    for name, version in [("base", "1.0"), ("base", "2.0"), ("other", "1.0")]:
        registry.wheel(name, version)
    freeze = "base==1.0\nmy-model==1.0\nother==1.0"
    assert labels(lock(freeze, allow=())) == registry.requests == []
    locked = lock(freeze, allow=("my_model",))
    assert labels(locked) == ["base 1.0", "my-model 1.0"]
    (warning,) = locked.warnings
    assert warning.startswith("'other' is left out: this contest allows only my_model")
    assert not [path for path in registry.requests if "other" in path]

    earlier = lock(freeze).packages
    require_allowed(earlier, PackageRules(("my-model", "other")))
    with pytest.raises(InputError, match="it uses other, but"):
        require_allowed(earlier, PackageRules(("my-model",)))
    with pytest.raises(InputError, match="over the limit"):
        require_allowed(earlier, PackageRules(max_mb=0))
