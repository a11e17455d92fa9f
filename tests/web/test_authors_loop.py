"""What a bot's author does in real Chromium: on the site, and with pages that are one file."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.plug_ins import ROOT
from tests.support.sources import bot
from tests.web.homes import MARKUP, choose, coch_zip, send, serving, sign_in
from tests.web.replays import text
from tests.web.test_browser import cards, named

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]

GOOD = (ROOT / "agents/greedy/bot.py").read_text()
WORSE = """\
from arena.sdk import run


def act(view):
    print("an idea")
    losers = [card for card in view.legal if view.winning and not view.beats(card, view.winning[1])]
    return (max if losers else min)(losers or view.legal, key=view.value)


run(act)
"""
CUP = 'games = "coch"\nrate_by = "points"\nbaselines = ["passive", "random"]\n'


def test_with_the_site_and_a_token_a_change_is_tried_entered_and_taken_back(arena, page):
    token = arena("invite", "Ana").stdout.strip()
    _, address = serving(arena, arena.write("organiser/cup.toml", CUP), "--play", "--workers", 1)
    page.goto(f"{address}start.html")
    with page.expect_download() as wheel:
        page.locator("a.wheel").click()
    wheel.value.save_as(arena.folder / "laptop" / wheel.value.suggested_filename)
    arena.write("laptop/mine.zip", coch_zip(WORSE))
    at_home = f"{text(page, '#install')}\narena check mine.zip\ncommand -v arena"
    environment = {**arena.environment, "PIP_CONSTRAINT": str(ROOT / "constraints.txt")}
    told = subprocess.check_output(
        ["sh", "-ec", at_home], cwd=arena.folder / "laptop", env=environment, text=True
    )
    assert re.search(r"mine: passed.*laptop/venv/bin/arena\n$", told, re.S)

    sign_in(page, address, token)
    page.get_by_label("Note (optional)").fill("Takes tricks.")
    expect(send(page, "mine.zip", coch_zip(GOOD))).to_contain_text("mine: entered")
    versions = page.locator(".versions li")
    expect(versions.first).to_contain_text("Rank 1 of 3")
    good = text(page, ".versions li .id")

    choose(page, "mine.zip", coch_zip(WORSE))
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("#coch h2")).to_contain_text(
        re.compile(rf"mine@{good} is stronger than \S+ \(trial\)")
    )
    page.locator(".costliest a").first.click()
    expect(page.locator("#prints")).to_contain_text("an idea")
    page.go_back()
    page.get_by_role("button", name="Enter this version").click()
    expect(versions).to_have_count(2)
    expect(versions.first).to_contain_text(re.compile(r"Rank [23] of 3"))

    expect(versions.last.get_by_label("Note on")).to_have_value("Takes tricks.")
    versions.last.get_by_role("button", name="Enter this one again").click()
    expect(page.locator("#bots")).to_contain_text(f"Version {good} is in the tournament")
    expect(versions.first).to_contain_text(f"{good} latest")


def test_signing_in_from_a_replay_comes_back_to_the_same_move_with_its_prints(arena, page):
    source = coch_zip(bot(act="say('I hold', *message['hand'])"))
    arena("submit", arena.write("mine.zip", source), "--owner", "Ana")
    arena("run", arena.write("cup.toml", 'games = "coch"\nboards = 1\nbots = ["mine", "passive"]'))
    board = next(b for b in arena.export()[1] if b["seats"][b["deals"][0]["moves"][0][0]] == "mine")
    token, (_, address) = arena("invite", "Ana").stdout.strip(), serving(arena)
    page.goto(f"{address}boards/{board['id']}.html#deal=0&move=0")
    assert "I hold" not in page.content()
    page.get_by_role("link", name="sign in").click()
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()
    hand = board["deals"][0]["hands"][board["deals"][0]["moves"][0][0]]
    expect(page.locator("#prints pre")).to_have_text(f"I hold {' '.join(hand)}")


def test_a_comparisons_board_is_one_file_with_both_tables_and_its_prints(arena, page):
    arena.write("mine.py", bot(act=f"say('{MARKUP}', message['phase'])"))
    told = arena("compare", "mine.py", "greedy", "--game", "coinche", "--boards", 2, "--seed", 1)
    board, *place = re.search(r"arena replay (.*)", told.stdout)[1].split()
    arena("replay", board, "--html", "plain.html")
    assert "injected" not in (arena.folder / "plain.html").read_text()

    arena.write("browser", '#!/bin/sh\necho "$1" > opened')
    (arena.folder / "browser").chmod(0o700)
    arena.environment["BROWSER"] = str(arena.folder / "browser")
    arena("replay", board, *place[2:], "--logs", "--html", "plain.html", "--open")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((arena.folder / "opened").read_text().strip())
    expect(page.locator("#place")).to_contain_text(f"Deal {place[-1]},")
    page.locator("#moves a.printed").first.click()
    expect(page.locator("#prints pre")).to_have_text(f"{MARKUP} auction")
    here = text(page, "#place")
    page.get_by_role("navigation", name="Tables").get_by_role("link").click()
    expect(page.locator("h1")).not_to_contain_text(board)
    expect(page.locator("#place")).to_have_text(here)
    page.locator(f'#sheets a[data-board="{board}"]').nth(1).click()
    expect(page.locator("h1")).to_contain_text(board)
    expect(page.locator("#place")).to_contain_text("Deal 1,")
    assert {url.partition("#")[0] for url in requests} == {(arena.folder / "plain.html").as_uri()}

    assert "is not a page from Trick Arena" in arena.refusal("replay", board, "--html", "mine.py")
    assert "no folder" in arena.refusal("replay", board, "--html", "none/x.html")


def test_a_reviews_page_marks_each_better_move_and_its_cost_on_the_table(arena, page):
    arena("compare", "passive", "greedy", "--game", "coch", "--boards", 10, "--seed", 1)
    question = ("passive", "--game", "coch", "--reference", "heuristic", "--seconds", 3600)
    review = arena("review", *question, "--format", "json", "--html", "review.html")
    page.goto((arena.folder / "review.html").as_uri())
    costliest = json.loads(review.stdout)["costliest"]
    assert page.locator(".finding[href]").count() == len(costliest) == 5
    for number, each in enumerate(costliest):
        page.locator(".finding[href]").nth(number).click()
        expect(page.locator("h1")).to_contain_text(each["id"])
        expect(page.locator("#advice")).to_contain_text(
            f"chose {each['chosen']}, and {each['better']}"
        )
        assert float(text(page, "#advice").split()[0]) == pytest.approx(each["cost"], abs=0.06)
        assert cards(page, f"#seat-{each['seat']}") == named(each["hand"])
        for kind in ("better", "chosen"):
            marked = page.locator(f".card.{kind}").first.get_attribute("title")
            assert [marked] == named([each[kind]])
    page.get_by_role("link", name="The losses by phase").click()
    expect(page.locator("#losses")).to_be_in_viewport()
