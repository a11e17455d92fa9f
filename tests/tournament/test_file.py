import unicodedata

import pytest

from arena.bundled import bundled_tournaments
from arena.errors import InputError
from arena.records.settings import Limits, Settings
from arena.tournament.file import find_tournament, read_tournament

CLEAN = """\
games = ["coch", "cego"]
bots = ["alice", "bob"]
rounds = 2
boards = { coch = 5 }
seed = 7

[limits]
move_seconds = 2.0
"""


@pytest.fixture
def read(tmp_path):
    def reader(content):
        path = tmp_path / "cup.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_tournament(path)

    return reader


def test_a_clean_file(read):
    file = read(CLEAN)
    assert (file.name, [ref.text for ref in file.bots]) == ("cup", ["alice", "bob"])
    assert file.settings == Settings(("coch", "cego"), 2, {"coch": 5, "cego": 20}, 7, Limits(2.0))


@pytest.mark.parametrize("name", bundled_tournaments())
def test_each_bundled_file_is_found_by_its_name(name):
    assert find_tournament(name).name == find_tournament(name.title()).name == name


def test_every_key_is_optional(read):
    boards = {"coch": 100, "coinche": 10, "cego": 20}
    assert read("").settings == Settings(tuple(boards), 1, boards, None, Limits(1.0, 10.0, 512))


def test_one_number_of_boards_serves_all_games(read):
    assert read("boards = 3").settings.boards == {"coch": 3, "coinche": 3, "cego": 3}


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\n\n" + CLEAN.replace("\n", "  \n\n").rstrip(),
        CLEAN.replace("games", "Games").replace("[limits]", "[LIMITS]").replace("cego", "CEGO"),
        CLEAN.replace('"coch"', '"Cöch"').replace("{ coch", '{ "Cöch"'),
        unicodedata.normalize("NFD", CLEAN.replace('"coch"', '"Cöch"')),
        CLEAN.replace('"coch", "cego"', '"cego", " coch", "cego"'),
        CLEAN.replace("move_seconds = 2.0", "move-seconds = 2"),
    ],
)
def test_a_file_as_people_write_it_reads_as_the_clean_one(read, variant):
    assert read(variant) == read(CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("boards.Cöch = 1", 'Quote a key that has an accent, as in: "Cöch" = 10.'),
        ("round = 2", "cup.toml: round: unknown key 'round'. Did you mean 'rounds'?"),
        ("[limits]\nmemory = 2", "limits.memory: unknown key 'memory'. Did you mean 'memory_mb'?"),
        ("move_seconds = 2", "move_seconds: this key belongs under a [limits] line"),
        ("[limits]\nseed = 2", "limits.seed: this key belongs at the top"),
        ('games = ["coinch"]', "games: unknown game 'coinch'. Did you mean 'coinche'?"),
        ("boards = { bridge = 1 }", "boards.bridge: unknown key 'bridge'. Choose from: coch"),
        ('rounds = "2"', "rounds: expected a whole number from 1 to 1,000, but found the text '2'"),
        ("rounds = true", "rounds: expected a whole number"),
        ("boards = 0", "boards: expected a whole number from 1 to 100,000, but found 0"),
        ("boards = 1.5", "boards: expected a whole number"),
        ("limits = 3", "limits: expected a table"),
        ("limits.move_seconds = nan", "limits.move_seconds: expected a number"),
        ("bots = [1]", "bots: expected a list"),
        ("games = []", "games: expected a list of one or more"),
        ("seed = 1\nSeed = 2", "seed is given twice"),
        ("seed\u00a0= 1", "'seed\\xa0= 1'"),
        ("games = [coch]", "not valid TOML: Invalid value (at line 1"),
        ("seed = 1".encode("utf-16"), "not UTF-8"),
        pytest.param("bots = " + "[" * 9000, "too deeply", id="deep value"),
        pytest.param("a." * 90_000 + "a = 1", "too deeply", id="deep key"),
        pytest.param("seed = " + "9" * 9000, "not valid TOML", id="long number"),
        pytest.param("seed = 0x" + "9" * 9000, "seed: expected", id="long hex number"),
        pytest.param("#" * 300_000, "limit of 256 KiB", id="large"),
        ('"\\u001b[2J" = 1', "\\x1b[2J: unknown key"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError) as refusal:
        read(content)
    assert message in str(refusal.value)
    assert "cup.toml" in str(refusal.value)
