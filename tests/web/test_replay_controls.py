"""A replay is worked by keys, by menus and on a phone, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.web.replays import text
from tests.web.told_cup import GAMES

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]

# Laying out is slow, so this takes each deal's first trick, the moves with notes, and the end.
WHERE_FULLEST = """() => FRAMES.flatMap(({winner, tricks, move, notes, ending}, position) => {
    const endsFirstTrick = winner !== undefined && tricks.reduce((sum, count) => sum + count) === 1;
    if (!(endsFirstTrick || ending || !position || (notes.length && !move?.playsCard))) return [];
    stopAt(position);
    return [(%s)()];
})"""
LAYOUT = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const box = (each) => each.getBoundingClientRect();
    const isOnScreen = ({top, left, bottom, right}) =>
        top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
    const overlap = (one, other) =>
        Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1 &&
        Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;
    const parts = all(".seat .card, .who, .standing, .trick > *, #contract, #aside .hand");
    const wanted = [...parts, ...all(".felt, .controls > button, #scrub, #caption strong")];
    const isInTrick = (each) => each.matches(".trick .card");
    const covered = parts.filter((one, index) => parts.slice(0, index).some(
        (other) => !(isInTrick(one) && isInTrick(other)) && overlap(box(one), box(other))));
    return {
        offScreen: wanted.filter((each) => !isOnScreen(box(each))).map((each) => each.outerHTML),
        covered: covered.map((each) => each.outerHTML),
        // A card's rank is set 17 high in a face that is 60 wide.
        rankSizes: all(".seat .card svg").map((face) => box(face).width * 17 / 60),
        cardWidths: all(".seat .card").map((card) => box(card).width),
        playButton: box(byId("play")).top,
        width: document.documentElement.scrollWidth,
    };
}"""


@pytest.mark.parametrize(("menu", "position"), [("Deal", None), ("View", 5)])
def test_after_a_pick_with_the_mouse_the_arrows_step(page, cup, menu, position):
    board = cup.board("cego")
    position = position or len(board["deals"][0]["moves"]) + 1
    cup.open(page, board, "#move=5")
    page.get_by_label(menu).click()
    for key in ("ArrowDown", "Enter"):  # The open list is the browser's, and not in the page.
        page.keyboard.press(key)
    expect(page.locator("#scrub")).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#scrub")).to_have_value(str(position + 1))
    expect(page.locator("#view")).to_have_value("0" if menu == "View" else "")


def test_space_plays_after_a_click_and_presses_a_button_that_was_tabbed_to(page, static):
    static.open(page, static.board("cego"), "#move=5")
    page.locator("#forward").focus()
    page.keyboard.press("Space")
    assert (page.locator("#scrub").input_value(), text(page, "#play")) == ("6", "Play")
    page.locator("#forward").click()
    page.keyboard.press("Space")
    assert text(page, "#play") == "Pause"


def test_the_keys_go_to_the_control_that_has_the_focus(page, static):
    static.open(page, static.board("cego"), "#move=5")
    scrub, view = page.locator("#scrub"), page.locator("#view")
    page.locator("#deal").focus()
    for key in ("Tab", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(view).to_be_focused()
    assert (view.input_value(), scrub.input_value()) == ("1", "5")
    for key in ("Escape", "ArrowRight"):
        page.keyboard.press(key)
    assert (view.input_value(), scrub.input_value()) == ("1", "6")

    page.get_by_role("link", name="Rules").focus()
    for key in ("ArrowRight", "End", "Space", "2"):
        page.keyboard.press(key)
    assert (view.input_value(), scrub.input_value(), text(page, "#play")) == ("1", "6", "Play")

    page.locator("#moves a").first.focus()
    page.keyboard.press("ArrowRight")
    assert scrub.input_value() == "7"
    expect(page.locator("#moves [aria-current]")).to_be_focused()


@pytest.mark.parametrize("game", GAMES[1:])
def test_the_header_leads_to_the_same_games_pages(page, cup, game):
    cup.open(page, cup.board(game))
    header = page.get_by_role("navigation", name="Site")
    for tab, folder in [("Rules", "rules"), ("Head to head", "head-to-head"), ("Rules", "rules")]:
        header.get_by_role("link", name=tab).click()
        expect(page).to_have_url(f"{cup.root}{folder}/{game}.html")


def test_so_does_that_of_a_search_for_one_game(page, live):
    page.goto(f"{live.root}boards.html?game=cego")
    expect(page.get_by_role("link", name="Rules")).to_have_attribute("href", "rules/cego.html")


@pytest.mark.parametrize("game", GAMES)
def test_on_a_phone_the_table_and_the_controls_fit_and_can_be_read(open_page, live, game):
    page = open_page(has_touch=True)
    live.open(page, live.board(game, lambda board: board["faults"]))
    # Seat 1's view puts the seat that faults at the side, where there is least room.
    for width, height, view in (390, 844, "a"), (360, 640, "1"), (844, 390, "1"), (640, 360, "a"):
        page.keyboard.press(view)
        page.set_viewport_size({"width": width, "height": height})
        layouts = page.evaluate(WHERE_FULLEST % LAYOUT)
        for layout in layouts:
            assert (layout["offScreen"], layout["covered"], layout["width"]) == ([], [], width)
            assert all(size >= 15 for size in layout["rankSizes"])
            assert all(size >= 19 for size in layout["cardWidths"])
        assert len({layout["playButton"] for layout in layouts}) == 1
    page.get_by_role("button", name="First move").tap()
    page.get_by_role("button", name="Next move").tap()
    expect(page.locator("#scrub")).to_have_value("1")
