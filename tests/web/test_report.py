import json
import re
from posixpath import dirname, join, normpath
from urllib.parse import unquote

import pytest

from arena.errors import InputError
from arena.web.pages.addresses import bot_page
from arena.web.static_site import LIST_NAME, publish
from tests.web.homes import SEED, contents


def test_every_link_leads_to_a_file_of_the_site(played):
    files = contents(played.folder / "site")
    reached = set()
    for name, text in files.items():
        for link in re.findall(r'(?:href|src|action)="([^"#]+)', text):
            reached.add(normpath(join(dirname(name), unquote(link))))
    assert reached == files.keys() - {LIST_NAME}
    assert not any(re.search(r"url\((?!#)|@import", text) for text in files.values())


def test_it_holds_the_stated_number_of_replays_at_every_table(played, records):
    pages = [path.stem for path in (played.folder / "site/boards").iterdir()]
    whole = [each for each in pages if {f"{each[:17]}{t}{each[18:]}" for t in "01"} <= set(pages)]
    games = [records[board]["game"] for board in whole]
    assert all(records[board]["faults"] for board in set(pages) - set(whole))
    # Cego's one match has a single board.
    assert {game: games.count(game) for game in games} == {"coch": 6, "coinche": 6, "cego": 4}
    assert "replays of 7 boards" in (played.folder / "site/boards.html").read_text()


def test_the_rankings_are_those_of_the_command(played):
    assert json.loads((played.folder / "site/rankings.json").read_text()) == played.rankings()


def test_no_code_log_or_path_is_published_and_the_secret_only_after_close(played, arena, home):
    secret = arena("close", "cup").stdout.strip()
    whole = "".join(contents(played.folder / "site").values())
    above_every_home = str(played.folder.parents[1])
    for private in ("private-code", "private-log", secret, str(SEED), above_every_home):
        assert private not in whole
    arena("report", "--out", "closed", "--replays", 0)
    assert secret in (arena.folder / "closed/index.html").read_text()


def test_a_home_with_no_tournament_is_refused(arena):
    assert "no tournament yet" in arena.refusal("report", "--out", "site")
    assert not (arena.folder / "site").exists()


def test_the_longest_name_fits_a_file(tmp_path):
    names = ["\U00020000" * 63 + ending for ending in "ab"]
    publish({bot_page(name): name.strip for name in names}, tmp_path)
    assert sorted(contents(tmp_path / "bots").values()) == names


@pytest.mark.parametrize("out", [".", "index.html"])
def test_other_peoples_files_are_refused(tmp_path, out):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="neither an empty folder nor an earlier report"):
        publish({"index.html": lambda: "new"}, tmp_path / out)
    assert contents(tmp_path) == {"index.html": "mine"}


def test_a_second_report_touches_only_the_firsts_files(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "outside"
    publish({"index.html": lambda: "old", "bots/gone.html": lambda: "old"}, site)
    for path in (site / "CNAME", outside):
        path.write_text("mine")
    with (site / LIST_NAME).open("a") as listed:
        listed.write(f"../outside\n{outside}\n")

    publish({"index.html": lambda: "new"}, site)
    with pytest.raises(InputError, match=r"CNAME.* is in the way"):
        publish({"CNAME": lambda: "new"}, site)
    assert contents(site) == {"index.html": "new", "CNAME": "mine", LIST_NAME: "index.html\n"}
    assert outside.read_text() == "mine"
