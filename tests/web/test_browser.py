"""The pages in real Chromium."""

import os
import re

import pytest
from playwright.sync_api import expect

from arena.engine.faces import faces_of
from arena.games import GAMES
from arena.web.pages.replay_frames import face_of
from tests.support.sources import bot
from tests.web.homes import MARKUP, coch_zip, serving

pytestmark = pytest.mark.needs("chromium")

STEP_TO_THE_END = """() => Array.from({length: Number(byId("scrub").max) + 1}, () => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const [label, ...cells] = all("#scoring tr:first-child > *").map((cell) => cell.textContent);
    const step = {
        cards: all(".seat .card").map((card) => card.title),
        caption: all("#caption")[0].textContent,
        points: label === "points" ? cells.map(Number) : null,
    };
    all("#forward")[0].click();
    return step;
})"""


@pytest.fixture
def open_replay(page, played, records):
    """Opens from disk the shortest of the report's boards that is wanted, and gives its record."""

    def opened(is_wanted, fragment=""):
        files = sorted(sorted((played.folder / "site/boards").iterdir()), key=os.path.getsize)
        file = next(file for file in files if is_wanted(records[file.stem]))
        page.goto(file.as_uri() + fragment)
        return records[file.stem]

    return opened


def cards(page, place):
    return page.locator(f"{place} .card").evaluate_all("cards => cards.map(card => card.title)")


def named(hand):
    games = (next(g for g in GAMES.values() if card in g.pack.cards) for card in hand)
    return [face_of(card, faces_of(game)).name for card, game in zip(hand, games, strict=True)]


def numbers(row):
    return [float(cell) for cell in row.locator("td").all_inner_texts()]


@pytest.mark.slow
def test_an_entrant_goes_from_a_token_to_the_leaderboard(arena, page):
    # Fixtures end in reverse order, so the page stops polling before its server is stopped.
    token = arena("invite", MARKUP).stdout.strip()
    arena.write("cup.toml", 'games = ["coch"]\nboards = 2\nbots = ["mine", "passive"]')
    _, address = serving(arena, "cup.toml")

    def upload(source):
        arena.write("mine.zip", coch_zip(source))
        page.get_by_label("File or archive").set_input_files(arena.folder / "mine.zip")
        page.get_by_role("button", name="Upload", exact=True).click()
        return page.locator(".upload").first

    page.goto(address)
    page.get_by_role("link", name="upload a bot").click()
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text(f"Signed in as {MARKUP}")).to_be_visible()

    report = upload(bot(act=f"print('{MARKUP}', flush=True)"))
    expect(report).to_contain_text("Likely cause: a debug print on stdout")
    expect(report).to_contain_text(f"Reply: {MARKUP}")
    report = upload(bot(act=f"say('{MARKUP}')"))
    expect(report).to_contain_text("mine: entered")
    assert token not in page.url + page.content()

    page.get_by_role("link", name="Leaderboard").click()
    expect(page.get_by_text("No match has been played yet")).to_be_visible()
    arena("run", "cup.toml", "--workers", 1)
    row = page.get_by_role("row").filter(has_text="mine")  # It appears with no reload.
    [rating] = [each["rating"] for each in arena.rankings()["overall"] if each["bot"] == "mine"]
    expect(row).to_contain_text(f"{rating:.2f}")
    expect(row).to_contain_text(MARKUP)

    page.get_by_role("link", name="Upload").click()
    page.get_by_role("link", name="logs", exact=True).click()
    expect(page.locator("pre").first).to_contain_text(MARKUP)
    page.get_by_role("link", name="Boards").click()
    page.get_by_label("Bot").select_option("mine")
    page.get_by_role("button", name="Search").click()
    page.wait_for_url(re.compile("bot=mine"))
    page.locator("a.id").first.click()
    expect(page.locator("#seat-0 .card")).to_have_count(10)


@pytest.mark.parametrize("game", ["coch", "coinche", "cego"])
def test_a_replay_steps_through_every_move_to_the_final_score(page, open_replay, game):
    record = open_replay(lambda board: board["game"] == game and "heuristic" in board["seats"])
    # One call for the whole board, or the browser would paint hundreds of frames.
    steps = iter(page.evaluate(STEP_TO_THE_END))
    for deal in record["deals"]:
        dealt = next(steps)
        assert dealt["cards"] == [name for hand in deal["hands"] for name in named(hand)]
        assert dealt["points"] is None
        for seat, action in deal["moves"]:
            step = next(steps)
            caption = step["caption"].translate(str.maketrans("♠♥♦♣", "SHDC"))
            assert caption.startswith(f"{record['seats'][seat]} ({seat}): {action}")
        assert step["points"] == deal["points"]
    assert next(steps, None) is None
    assert page.locator("#breakdown").inner_text()
    assert numbers(page.locator("#scoring .final")) == record["scores"]


def test_a_seats_view_shows_only_what_that_seat_saw(page, open_replay):
    def is_kept(move):
        return move[1].startswith("keep")

    record = open_replay(lambda board: sum(map(is_kept, board["deals"][0]["moves"])) == 2)
    deal = record["deals"][0]
    kept = [number for number, move in enumerate(deal["moves"], 1) if is_kept(move)]
    declarer, action = deal["moves"][kept[-1] - 1]
    other = (declarer + 1) % 4

    page.keyboard.press(str(declarer))
    assert cards(page, "#aside") == ["face down"] * 10
    page.locator("#scrub").fill(str(kept[-1]))
    assert set(named(deal["cego"])) < set(cards(page, f"#seat-{declarer}"))
    assert set(cards(page, "#aside")) < set(named(deal["hands"][declarer]))
    expect(page.locator("#caption")).to_contain_text(action[:-1])

    page.get_by_label("View").select_option(str(other))
    expect(page).to_have_url(re.compile(f"#move={kept[-1]}&seat={other}$"))
    page.reload()
    face_up = [card for card in cards(page, ".felt") if card != "face down"]
    assert face_up == named(deal["hands"][other])
    assert page.locator("#moves a:not(.later)").all_inner_texts()[-2:] == ["keep", "keep"]
    assert set(page.locator("#moves a.later").all_inner_texts()) == {"···"}


def test_the_controls_and_links_move_about_the_board(page, open_replay):
    record = open_replay(lambda b: (b["game"], b["table"]) == ("cego", 0), "#move=nonsense&seat=9")
    first_deal = len(record["deals"][0]["moves"])
    last = sum(len(deal["moves"]) + 1 for deal in record["deals"]) - 1
    scrub = page.locator("#scrub")
    for key, move in (("End", last), ("ArrowLeft", last - 1), ("Home", 0), ("ArrowLeft", 0)):
        page.keyboard.press(key)
        expect(scrub).to_have_value(str(move))
    page.keyboard.press("Space")
    expect(scrub).not_to_have_value("0")
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("button", name="First move").click()
    page.keyboard.press("Shift+ArrowRight")
    expect(scrub).to_have_value(str(first_deal + 1))
    page.get_by_role("button", name="Previous move").click()
    # The address is rewritten after a delay, which could undo a link that was followed just then.
    expect(page).to_have_url(re.compile(f"#move={first_deal}$"))
    page.locator("#moves a").nth(2).click()
    expect(scrub).to_have_value("3")

    page.get_by_label("Deal").select_option("2")
    page.get_by_role("link", name="Table 3").click()
    expect(page.locator("h1")).to_contain_text(f"{record['match']}-3-0")
    expect(page.locator("#caption")).to_contain_text("Deal 2")
    assert cards(page, "#seat-1") == named(record["deals"][2]["hands"][1])


def test_no_page_is_wider_than_a_phone(page, played):
    page.set_viewport_size({"width": 360, "height": 700})
    folder = played.folder / "site"
    pages = ("index", "boards", "bots/ana", "head-to-head/cego", "rules/cego")
    for file in (*(folder / f"{name}.html" for name in pages), min(folder.glob("boards/*"))):
        page.goto(file.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360, file
