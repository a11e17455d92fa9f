"""The `[packages]` table of a tournament file."""

import pickle

import msgspec
import pytest

from arena.errors import InputError
from arena.records.packages import PackageRules
from arena.records.settings import Settings
from arena.tournament.file import read_tournament


@pytest.fixture
def settings(tmp_path):
    def read(text):
        (tmp_path / "t.toml").write_text(text)
        return read_tournament(tmp_path / "t.toml").settings

    return read


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ('allow = "None"', PackageRules(())),
        ("allow = []", PackageRules(())),
        ("Max-MB = 50", PackageRules(None, 50)),
        ('allow = ["NumPy", "@types/node", "numpy"]', PackageRules(("@types/node", "numpy"))),
    ],
)
def test_the_rules_are_stored_with_the_settings(settings, text, rules):
    stored = msgspec.json.encode(settings(f"[packages]\n{text}"))
    assert msgspec.json.decode(stored, type=Settings).packages == rules


@pytest.mark.parametrize("text", ["", '[packages]\nallow = "any"\nmax_mb = 1024'])
def test_the_default_stays_out_of_exports_and_hashes(settings, text):
    for each in (settings(text), pickle.loads(pickle.dumps(settings(text)))):
        assert "packages" not in msgspec.to_builtins(each)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[packages]\nallow = "all"', '"any", "none" or a list'),
        ('[packages]\nallow = ["numpy==2"]', "with no versions"),
        ("[packages]\nallow = false", "packages.allow: expected"),
        ("[packages]\nmax_mb = 0", "from 1 to 65,536"),
        ('allow = "none"', r"under a \[packages\] line"),
        ('packages = ["numpy"]', r"under a \[packages\] line"),
    ],
)
def test_a_mistake_is_named(settings, text, words):
    with pytest.raises(InputError, match=words):
        settings(text)
