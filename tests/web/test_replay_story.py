"""A replay tells a board's story in real Chromium, from disk and from the live site."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.replays import SYMBOLS, moves_of, text
from tests.web.test_browser import cards, named
from tests.web.told_cup import CANARY, GAMES

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]

# The page draws every move in one call, or the browser would paint hundreds of frames.
AT_EVERY_MOVE = """() => Array.from({length: Number(byId("scrub").max) + 1}, () => {
    const found = (%s)();
    byId("forward").click();
    return found;
})"""


def player(board, seat):
    return f"{board['seats'][seat]} ({seat})"


def test_a_link_names_a_deal_and_a_move_as_the_records_do(page, cup):
    board = cup.board("cego")
    moves = moves_of(board)
    for move in (moves[0], moves[len(board["deals"][0]["moves"])], moves[70], moves[-1]):
        cup.open(page, board, move.fragment)
        assert text(page, "#place").startswith(move.place)
        assert text(page, "#caption").startswith(f"{player(board, move.seat)}: {move.action}.")
    end_of_first = len(board["deals"][0]["moves"])
    for fragment, position in {
        "#move=7": 7,
        "#deal=1": end_of_first + 1,
        "#deal=0&move=999": end_of_first,
        "#deal=99&move=0": len(moves) + len(board["deals"]) - 1,
        "#deal=-1&move=x&fault=0": 0,
    }.items():
        cup.open(page, board, fragment)
        assert page.locator("#scrub").input_value() == str(position), fragment


@pytest.mark.parametrize("game", GAMES)
def test_another_table_opens_at_the_same_move_and_view(page, cup, game):
    board = cup.board(game, lambda board: board["table"] == 0)
    other = cup.at_table(board, 1)
    deal = min(len(board["deals"]), len(other["deals"])) - 1
    cup.open(page, board, f"#deal={deal}&move=2&seat=1")
    page.keyboard.press("ArrowRight")
    page.get_by_role("navigation", name="Tables").get_by_role("link", name="1").click()
    expect(page.locator("h1")).to_contain_text(other["id"])
    expect(page.locator("#place")).to_contain_text(f"Deal {deal}, move 3 ·")
    expect(page.get_by_label("View")).to_have_value("1")
    assert text(page, "#caption").startswith(player(other, other["deals"][deal]["moves"][3][0]))


def first_difference(board, other):
    pairs = zip(moves_of(board), moves_of(other), strict=False)
    return next(((ours, theirs) for ours, theirs in pairs if ours != theirs), None)


@pytest.mark.parametrize("game", GAMES)
def test_one_press_leads_to_where_the_tables_first_differ(page, cup, game):
    board = cup.board(game, lambda b: b["table"] == 0 and first_difference(b, cup.at_table(b, 1)))
    others = [b for b in cup.boards if b["match"] == board["match"] and b is not board]
    found = [(*pair, other) for other in others if (pair := first_difference(board, other))]
    cup.open(page, board)
    page.get_by_role("button", name="Next difference").click()
    earliest = min(ours for ours, _, _ in found)
    assert text(page, "#place").startswith(earliest.place)
    page.keyboard.press("End")
    page.keyboard.press("d")
    assert text(page, "#place").startswith(earliest.place)
    in_each_deal = {
        (number, pair[0].number)
        for other in others
        for number, deals in enumerate(zip(board["deals"], other["deals"], strict=False))
        if (pair := first_difference(*({"deals": [deal]} for deal in deals)))
    }
    assert page.locator(".mark.difference").count() == len(in_each_deal)
    for deal, move in [*sorted(in_each_deal)[1:], min(in_each_deal)]:
        page.keyboard.press("d")
        assert text(page, "#place").startswith(f"Deal {deal}, move {move} ·")
    for ours, theirs, other in found:
        page.locator("#tables tbody tr").nth(other["table"]).locator(".quiet a").click()
        expect(page.locator("#place")).to_contain_text(ours.place)
        expect(page.locator("#felt")).to_be_in_viewport()
        name = re.escape(player(other, theirs.seat))
        chose = f"table {other['table']} first differs here: (the referee, for )?{name},? chose "
        assert re.search(chose + theirs.action, text(page, "#caption"))
        page.keyboard.press(str((theirs.seat + 1) % len(board["seats"])))
        assert re.search(chose + "another move", text(page, "#caption"))
        page.keyboard.press("a")


def test_tables_that_played_alike_are_said_to(page, static):
    board = static.board(
        "coinche", lambda b: b["table"] == 0 and not first_difference(b, static.at_table(b, 1))
    )
    static.open(page, board)
    assert "the same moves" in text(page, "#tables")
    assert page.locator("#difference, .mark.difference").count() == 0


@pytest.mark.parametrize("game", GAMES)
def test_a_fault_is_marked_and_later_moves_are_the_referees(page, cup, game):
    board = cup.board(game, lambda board: [f["kind"] for f in board["faults"]] == ["illegal"])
    [fault] = board["faults"]
    assert CANARY in fault["detail"]
    when = f"Deal {fault['deal']}, move {fault['move']}"
    why = "Fault (illegal) by faulty (0). It chose an action that was not legal."
    cup.open(page, board)
    assert f"{when}: {why}" in text(page, "#board-faults")
    assert "referee" not in text(page, "#felt")

    steps = page.evaluate(AT_EVERY_MOVE % '() => byId("caption").firstChild.textContent')
    captions = [caption for caption in steps if not caption.startswith("Deal ")]
    assert ["played by the referee" in caption for caption in captions] == [
        move.seat == 0 and move[:2] >= (fault["deal"], fault["move"]) for move in moves_of(board)
    ]
    mark = page.get_by_role("button", name=f"{when}: {why}")
    mark.click()
    assert text(page, "#place").startswith(f"{when} ·")
    assert why in text(page, "#caption")
    assert "referee for faulty" in text(page, "#seat-0 .who")
    expect(page.locator("#moves .by-referee").first).to_have_attribute("aria-current", "step")
    slider, box = page.locator("#scrub").bounding_box(), mark.bounding_box()
    share = int(page.locator("#scrub").input_value()) / (len(steps) - 1)
    knob = slider["x"] + share * slider["width"]
    assert box["x"] + box["width"] / 2 == pytest.approx(knob, abs=9)
    assert CANARY not in page.content()


def test_a_failed_start_is_not_put_on_another_seats_move(page, static):
    board = static.board(
        "coch", lambda board: [f["kind"] for f in board["faults"]] == ["crash"] * 2
    )
    seat = next(f["seat"] for f in board["faults"] if f["seat"] != moves_of(board)[0].seat)
    static.open(page, board, f"#fault={seat}")
    why = f"Fault (crash) by faulty ({seat}). Its program stopped running."
    assert re.match(rf"Deal 0, dealt by .*{re.escape(why)}", text(page, "#caption"))
    assert f"Before the first move: {why}" in text(page, "#board-faults")


def test_a_link_to_a_fault_keeps_the_view(page, static):
    static.open(page, static.board("cego", lambda board: board["faults"]), "#seat=2")
    page.locator("#board-faults a").click()
    expect(page.locator("#caption")).to_contain_text("Fault (illegal)")
    assert set(cards(page, "#seat-0")) == {"face down"}


@pytest.mark.parametrize(
    ("game", "why", "how"),
    [
        ("coch", "because it lasts only one deal", "The higher first count wins"),
        ("coinche", "because a team has reached the target of 300", "The higher total wins"),
        ("cego", "because it lasts only 5 deals", "A seat's score is the sum of its payments"),
        ("schnapsen", "because a seat has reached the target of 3", "The score is the difference"),
        # This game gives only its scores, as plug-ins that were written before the reasons do.
        ("ladder", "after 2 deals, by the rules", "The score is the total of the points"),
    ],
)
def test_the_end_says_why_and_how_the_score_follows(page, cup, game, why, how):
    board = cup.board(game, lambda board: not board["faults"] and board["scores"][0])
    cup.open(page, board)
    page.keyboard.press("End")
    reason, score = page.locator("#ending p").all_inner_texts()
    assert reason == f"The board ends {why}."
    assert score.startswith(how)
    assert f": {board['scores'][0]} to {player(board, 0)}" in score
    expect(page.locator("#ending")).to_be_in_viewport()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#ending")).to_be_hidden()


def test_the_end_says_what_a_forfeit_did_to_the_score(page, static):
    board = static.board("cego", lambda board: board["faults"])
    played = sum(deal["points"][0] for deal in board["deals"])
    static.open(page, board, "#deal=99")
    assert page.locator("#ending p").all_inner_texts()[-1] == (
        "A fault forfeits the board, for -300 at best, so the score of faulty (0) is -300 in "
        f"place of {played}."
    )


def calls_by_heading(page):
    """Returns the sheet's calls in the order played, under each heading."""
    rows = page.locator("#moves tr:not(.note)").evaluate_all(
        """rows => rows.filter(row => row.querySelector("a:not(.later)")).map(row =>
            [...row.cells].map(cell => cell.querySelector(".later") ? "" : cell.textContent))"""
    )
    calls = {}
    for heading, *cells in rows:
        calls.setdefault(heading or [*calls][-1], []).extend(filter(None, cells))
    return calls


def test_cegos_auction_has_two_rounds(page, cup):
    board, choice = cup.move("cego", "bitter-end")
    cup.open(page, board, choice.fragment)
    assert calls_by_heading(page) == {
        "first round": ["pass"] * 4,
        "second round": ["cego", "pass", "pass", "pass", "bitter-end"],
    }
    cup.open(page, board, choice._replace(number=3).fragment)
    assert text(page, "#place").endswith("first round")
    assert page.locator(".call").all_inner_texts() == ["pass"] * 4
    page.keyboard.press("ArrowRight")
    assert text(page, "#place").endswith("second round")
    assert page.locator(".call").all_inner_texts() == ["cego"]

    board, solo = cup.move("cego", "solo")
    cup.open(page, board, solo._replace(number=3).fragment)
    assert calls_by_heading(page) == {"first round": ["solo"], "second round": ["pass"] * 3}


def test_an_exchange_tells_the_pickup_and_shows_a_shown_discard(page, cup):
    board, discard = cup.move("cego", r"discard \d+T")
    deal, declarer = board["deals"][discard.deal], player(board, discard.seat)
    assert deal["moves"][discard.number - 3][1] in ("pass", "two-pips", "different-pips")
    last_keep, trump = discard._replace(number=discard.number - 1), discard.action.split()[1]
    laid_away = f"{declarer} lays away its other 9 cards, face down."
    for view in ("", f"&seat={discard.seat}"):
        cup.open(page, board, last_keep.fragment + view)
        pickup = f"{declarer} picks up the cego: {' '.join(deal['cego'])}."
        assert f"{laid_away} {pickup}" in text(page, "#caption")

    cup.open(page, board, f"{last_keep.fragment}&seat={(discard.seat + 1) % 4}")
    assert f"{laid_away} {declarer} picks up the cego." in text(page, "#caption")
    page.keyboard.press("ArrowRight")
    assert f"{discard.action}. The {trump} is shown to all." in text(page, "#caption")
    for _ in range(8):
        assert cards(page, "#aside") == ["face down"] * 9 + named([trump])
        page.keyboard.press("ArrowRight")


def test_a_plug_ins_exchange_and_draws_are_told(page, static):
    board, move = static.move("schnapsen", "exchange")
    name, face_up = player(board, move.seat), board["deals"][move.deal]["stock"][-1]
    static.open(page, board, move.fragment)
    assert f"{name} gives the jack of trumps for the face-up card." in text(page, "#caption")
    assert f"{name} picks up {face_up}." in text(page, "#caption")
    static.open(page, board, f"#deal={move.deal}")
    assert f"trump {face_up}." in text(page, "#caption")


@pytest.mark.parametrize("game", ["cego", "schnapsen"])
def test_a_seats_view_names_no_card_that_the_seat_has_not_seen(page, static, game):
    board = static.board(game)
    read = """() => [
        FRAMES[byId("scrub").value].deal,
        [...document.querySelectorAll(".felt use")].map((use) => use.href.baseVal.slice(6)),
        [...document.querySelectorAll("#caption, .call, #moves a, .note")].map(
            (each) => each.textContent),
    ]"""
    pickups = 0
    for seat in range(len(board["seats"])):
        static.open(page, board, f"#seat={seat}")
        seen = {}
        for deal, drawn, lines in page.evaluate(AT_EVERY_MOVE % read):
            seen.setdefault(deal, set()).update(drawn)
            told = "\n".join(lines).translate(SYMBOLS)
            assert set(re.findall(r"\b(?:\d+|[AKQCVJ])[SHDCT]\b", told)) <= seen[deal]
            pickups += "picks up" in told
    assert pickups


def test_a_solo_and_a_game_with_no_declarer_have_captions_that_fit(page, cup):
    board, solo = cup.move("cego", "solo")
    cup.open(page, board, solo._replace(number=3).fragment)
    assert "Nobody sees the cego, which counts for the declarer." in text(page, "#caption")
    assert text(page, "#contract") == f"solo\nby {player(board, solo.seat)}"
    cup.open(page, board, solo._replace(number=999).fragment)
    assert text(page, "#aside p") == "The cego, for the soloist"
    assert "Its tricks and the cego are worth" in text(page, "#breakdown")
    assert not re.search("la(id|ys) away", text(page, ".viewer"), re.IGNORECASE)

    board, choice = cup.move("cego", "bitter-end")
    cup.open(page, board, choice.fragment)
    assert text(page, "#contract") == "bitter-end\nno declarer"
    assert "There is no declarer in bitter-end" in text(page, "#caption")
    assert text(page, "#aside p") == "The cego, not used"


def test_a_link_to_the_place_that_the_address_still_names_is_followed(page, static):
    board = static.board(
        "coch", lambda b: b["table"] == 0 and first_difference(b, static.at_table(b, 1))
    )
    static.open(page, board)
    page.locator("#tables .quiet a").click()
    expect(page.locator("#place")).to_contain_text(
        place := first_difference(board, static.at_table(board, 1))[0].place
    )
    # In one script, so that the address has no time to follow the move.
    page.evaluate("byId('last').click(); document.querySelector('#tables .quiet a').click()")
    assert text(page, "#place").startswith(place)
