"""A source file names its games in a comment, so that it can be handed in alone."""

import pytest

from arena.bots.manifest import read_manifest
from arena.errors import InputError
from arena.games import DEFAULT_GAMES


def games_of(folder, **files):
    for name, content in files.items():
        (folder / name.replace("_", ".")).write_bytes(content)
    return read_manifest(folder).games


@pytest.mark.parametrize(
    "source",
    [
        b"# Trick Arena games: cego, coch\n",
        b"\xef\xbb\xbf# trick arena GAMES : Cego and C\xc3\xb6ch\r\nprint()",
        b'#!/usr/bin/python\nimport sys\n\n"""Trick-Arena games = ["cego"; "coch"]"""\n',
        "# Trick Arena games: cego, coch".replace(" ", "\N{NO-BREAK SPACE}").encode(),
        b"# Trick Arena games: cego  # my best\n# Trick Arena games: coch",
        b"  /* Trick Arena games: cego coch cego */",
    ],
)
def test_it_is_read_however_it_is_typed(tmp_path, source):
    assert games_of(tmp_path, bot_py=source) == ("cego", "coch")


def test_bot_toml_comes_first_and_other_files_do_not_count(tmp_path):
    comment = b"# Trick Arena games: cego"
    assert (
        games_of(tmp_path, notes_txt=comment, a_py=b"x = 'Trick Arena games: no'") == DEFAULT_GAMES
    )
    assert games_of(tmp_path, bot_py=comment, bot_toml=b'name = "mine"') == ("cego",)
    assert games_of(tmp_path, bot_toml=b'games = "coch"') == ("coch",)


def test_a_name_may_have_a_space_for_its_hyphen(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.bots.manifest.GAMES", ["hearts", "oh-hell"])
    assert games_of(tmp_path, bot_py=b"# Trick Arena games: Hearts, Oh Hell") == (
        "hearts",
        "oh-hell",
    )


def test_a_comment_with_no_game_is_refused(tmp_path):
    with pytest.raises(InputError, match="none is named"):
        games_of(tmp_path, bot_py=b"# Trick Arena games:\nimport sys")


def test_an_unknown_game_is_refused_with_the_files_name(tmp_path):
    with pytest.raises(InputError, match=r"bot\.c.*unknown game 'ceggo'\. Did you mean 'cego'"):
        games_of(tmp_path, bot_c=b"// Trick Arena games: ceggo")
