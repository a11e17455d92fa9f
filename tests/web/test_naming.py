import pytest

from arena.bots.names import MAX_NAME, valid_name
from arena.bundled import starters_folder
from arena.records.settings import Entry
from arena.store.roster import Submitted
from arena.store.uploads import Uploads
from arena.text import fold
from arena.web.server.admission import RefusalError, choose_name, is_general
from tests.support.sources import LAST_LEGAL
from tests.web.homes import LiveSite, coch_zip

TAKEN = {"zed", "random", "x" * MAX_NAME}


def chosen(suggested, own="", allowed=1, owner="Ana Silva"):
    """`own` lists bots from the oldest, as `name`, `name:source`, or `-name` if withdrawn."""
    bots = []
    for at, word in enumerate(own.split()):
        name, _, source = word.lstrip("-").partition(":")
        entry = Entry(name, owner, "v", ())
        bots.append(Submitted(entry, source or name, str(at), word.startswith("-"), 1))
    return choose_name(suggested, suggested, owner, bots, allowed, lambda n: fold(n) in TAKEN).name


def test_which_names_are_general():
    starters = [path.stem for path in starters_folder().glob("[a-z]*/*") if path.is_file()]
    starters += [path.parent.name for path in starters_folder().glob("[a-z]*/*")]
    for name in (*starters, "Main", "bot-1", "MyBot_v2", "v2", "2", "python-starter", "final.2"):
        assert is_general(name), name
    for name in ("alice", "robot", "mine", "cy", "go-getter", "team-1", "机器人"):
        assert not is_general(name), name


@pytest.mark.parametrize(
    ("suggested", "own", "allowed", "name"),
    [
        ("ace", "", 1, "ace"),
        ("bot", "", 1, "Ana-Silva"),
        ("Zed", "", 1, "Ana-Silva"),
        ("random", "", 2, "Ana-Silva"),
        ("v2", "ace", 1, "ace"),
        ("king", "ace", 1, "ace"),
        ("king", "ace", 2, "king"),
        ("v2", "ace", 2, "ace"),
        ("bot", "bot ace", 2, "bot"),
        ("main", "ace:bot king:main", 2, "king"),
        ("king", "-ace", 1, "king"),
        ("ace", "-ace -king", 1, "ace"),
        ("bot", "-ace -king", 1, "king"),
        ("ace", "-ace king", 1, "king"),
        ("ace", "-ace king", 2, "ace"),
        ("bot", "king -ace", 2, "king"),
    ],
)
def test_the_name_of_an_upload_that_has_none(suggested, own, allowed, name):
    assert chosen(suggested, own, allowed) == name


@pytest.mark.parametrize("own", ["ace king", "ace:bot king:bot"])
def test_it_is_not_guessed_which_of_several_bots_is_meant(own):
    with pytest.raises(RefusalError, match="you have ace, king, and the name 'bot' does not say"):
        chosen("bot", own, 3)


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        ("Zoë & <b>Co</b>", "Zoë-b-Co-b"),
        ("ZED", "ZED-2"),
        ("random", "random-2"),
        ("?!", "bot"),
        ("x" * 200, "x" * (MAX_NAME - 2) + "-2"),
    ],
)
def test_an_owners_name_is_made_valid_and_free(owner, name):
    assert chosen("main", owner=owner) == valid_name(name)


def test_two_teams_each_upload_a_bot_of_one_name_and_then_a_second_file(site):
    first, second = site.invite("team 1"), site.invite("team 2")
    for token in (first, second):
        assert site.upload(token, coch_zip(), "bot.zip").status_code == 202
    assert "team-1: entered" in site.reports(first)
    assert "named after its owner, since the name 'bot' is too common" in site.reports(second)
    site.upload(first, coch_zip(LAST_LEGAL, 'name = "renamed"'), "v2.zip")
    reports = site.reports(first)
    assert reports.count("team-1: entered") == 2
    assert "is taken as your bot team-1" in reports
    with site.database() as database:
        newer, older = Uploads(database).latest_of("team 1", 5)
    assert newer.entered_as == older.entered_as == "team-1"
    assert f"team-1: entered, version {newer.version[:8]}" in reports
    assert older.version != newer.version


@pytest.mark.parametrize("key", ["baselines", "bots"])
@pytest.mark.parametrize("name", ["strong", "Strong.py"])
def test_no_upload_takes_the_place_of_a_bot_that_the_file_gives_by_path(arena, key, name):
    arena.write("strong.py", "")
    file = arena.folder / arena.write("new.toml", f'{key} = ["random", "strong.py"]')
    site = LiveSite(arena.home, tournament="new", file=str(file))
    refused = site.upload(site.invite("Eve"), name=name)
    assert (refused.status_code, "is taken" in refused.text) == (403, True)
