"""A replay says what happened, and has what it takes to study a board, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.sources import bot
from tests.web.replays import text

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]

COINCHES = """
wishes = [each for each in ("coinche", "bid 80 H") if each in message["legal"]]
reply(message, wishes[0] if wishes else None)
continue
"""


def opened(arena, page, board, fragment=""):
    arena("replay", board["id"], "--html", f"{board['id']}.html")
    page.goto((arena.folder / f"{board['id']}.html").as_uri() + f"#board={board['id']}{fragment}")


def test_a_seat_that_was_not_started_again_says_so_and_links_to_its_real_fault(arena, page):
    source = bot(act="if message['id'] == 2 and hello['seat'] == 0: reply(message, 'x'); continue")
    arena.write("bad.py", source)
    arena(
        "run", arena.write("cup.toml", 'games = "coch"\nboards = 5\nbots = ["./bad.py", "passive"]')
    )
    arena("report", "--out", "site", "--replays", 5)
    *_, third, _, fifth = (board for board in arena.export()[1] if board["table"] == 0)
    page.goto((arena.folder / f"site/boards/{fifth['id']}.html").as_uri())
    assert "Before the first move: bad (0) was not started again" in text(page, "#board-faults")
    assert "not legal" not in text(page, "main")
    page.get_by_role("link", name=third["id"]).click()
    expect(page.locator("#caption")).to_contain_text("It chose an action that was not legal.")
    assert text(page, "#place").startswith(f"Deal 0, move {third['faults'][0]['move']} ")


def test_a_coinched_deal_names_its_declarer_and_ends_with_its_outcome(arena, page):
    arena.write("a.py", bot(act=COINCHES))
    arena.write("b.py", bot(act=COINCHES) + "# Another.")
    cup = 'games = "coinche"\nboards = 1\nbots = ["./a.py", "./b.py"]\nrules.coinche.deals = 2'
    arena("run", arena.write("cup.toml", cup))
    board = arena.export()[1][0]
    first, second = board["deals"]
    bidder = second["moves"][0][0]
    opened(arena, page, board, f"&deal=1&move={len(second['moves']) - 2}")
    contract = f"80 H by {board['seats'][bidder]} ({bidder}), coinched"
    assert " ".join(text(page, "#contract").split()) == contract
    assert "Totals" not in text(page, "#caption")
    page.keyboard.press("ArrowRight")
    caption, is_made = (
        text(page, "#caption"),
        second["points"][bidder] > second["points"][1 - bidder % 2],
    )
    assert f"{'Made' if is_made else 'Failed'}: {contract}." in caption
    best = max(second["points"])
    assert re.search(rf"This deal: .*\b{best} to", caption)
    assert re.search(
        rf"Totals: .*\b{best + first['points'][second['points'].index(best)]} to", caption
    )
    counts = [int(text(page, f"#seat-{seat} .count").split()[-1]) for seat in range(4)]
    assert (counts[0] + counts[1], counts[:2]) == (162, counts[2:])
    assert f"80 H by seat {bidder}, coinched: {'made' if is_made else 'failed'}" in text(
        page, "#sheets"
    )


def test_the_list_has_the_moves_to_come_and_the_hand_shows_what_is_legal(page, static):
    board = static.board("coinche")
    deal = board["deals"][0]
    static.open(page, board)
    assert page.locator("#moves a").count() == len(deal["moves"])
    lead = len(deal["moves"]) - 32
    page.locator(f'#moves a[title="Move {lead}"]').click()
    expect(page.locator("#place")).to_contain_text(f"move {lead} ")
    led, (follower, _) = deal["moves"][lead][1], deal["moves"][lead + 1]
    legal = page.locator(".card.legal").evaluate_all("cards => cards.map(card => card.title)")
    following = [card for card in deal["hands"][follower] if card[-1] == led[-1]]
    assert following
    assert legal == page.evaluate("cards => cards.map(card => CARD_NAMES[card])", following)
    assert len(legal) + page.locator(".card.not-legal").count() == 8
    page.keyboard.press(str((follower + 1) % 4))
    assert page.locator(".card.legal, .card.not-legal").count() == 0


def test_red_suits_are_red_in_words_too(page, static):
    static.open(page, static.board("coinche"), "#deal=0&move=99")
    colours = page.locator("#moves a").evaluate_all(
        "links => links.map(a => [a.textContent, getComputedStyle(a.lastElementChild ?? a).color])"
    )
    for words, colour in colours:
        red, green, _ = map(int, re.findall(r"\d+", colour)[:3])
        assert (red > 2 * green) == (words[-1] in "♥♦"), words


def test_each_table_has_a_score_sheet_that_leads_to_its_deals(page, cup):
    board = cup.board("cego", lambda b: b["table"] == 0 and not b["faults"])
    cup.open(page, board)
    for number, sheet in enumerate(page.locator("#sheets table").all()):
        rows = [
            row.locator("td.number").all_inner_texts() for row in sheet.locator("tbody tr").all()
        ]
        assert rows == [
            [*map(str, deal["points"])] for deal in cup.at_table(board, number)["deals"]
        ]
    assert number == 3
    page.locator("#sheets table").first.get_by_role("link", name="Deal 2").click()
    expect(page.locator("#place")).to_contain_text("Deal 2,")
    sheet.get_by_role("link", name="Deal 3").click()
    expect(page.locator("h1")).to_contain_text(cup.at_table(board, 3)["id"])
    expect(page.locator("#place")).to_contain_text("Deal 3,")


def test_on_a_phone_a_tap_on_a_mark_leads_to_that_mark(open_page, static):
    page = open_page(has_touch=True, viewport={"width": 360, "height": 640})
    static.open(page, static.board("cego", lambda board: board["faults"]))
    marks = page.locator(".mark").all()
    assert len(marks) > 6
    for mark in marks:
        box = mark.bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator("#place")).to_contain_text(
            mark.get_attribute("title").split(":")[0] + " "
        )
