from pathlib import Path

import pytest

from arena.bots.bot_ref import BotRef


@pytest.mark.parametrize(
    ("text", "name", "prefix", "names_version"),
    [
        ("mine", "mine", None, False),
        (" mine@3F2A ", "mine", "3f2a", True),
        ("mine@", "mine", "", True),
        ("mine@home.py", "mine", "home.py", False),
        ("./mine@2", "./mine", "2", False),
    ],
)
def test_a_version_is_told_from_a_path(text, name, prefix, names_version):
    ref = BotRef(text)
    assert (ref.name, ref.prefix, ref.names_version) == (name, prefix, names_version)


def test_arguments_are_split_off_as_a_shell_would():
    ref = BotRef("'my bot.py' --depth 3 'a b'").split()
    assert (ref.text, ref.arguments) == ("my bot.py", ("--depth", "3", "a b"))
    assert ref.label("my-bot") == "my-bot --depth 3 'a b'"
    assert BotRef("ana's.py").split() == BotRef("ana's.py")


def test_an_empty_text_is_not_its_folder(tmp_path):
    (tmp_path / "mine").mkdir()
    assert BotRef("mine", tmp_path).is_on_disk()
    assert not BotRef("", tmp_path).is_on_disk()
    assert BotRef("~/mine", tmp_path).path == Path.home() / "mine"
