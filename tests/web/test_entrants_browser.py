"""An entrant's own pages, in real Chromium."""

import re
import subprocess
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from arena.store.roster import Roster
from arena.store.rulings import Disqualifications, Extensions
from tests.support.command import wait_until
from tests.support.sources import LAST_LEGAL, PLAIN
from tests.web.copies import decide
from tests.web.homes import ANA, MARKUP, choose, coch_zip, curl, send, serving, sign_in

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]


def test_a_copied_cookie_is_refused_after_signing_out(site, arena, open_page):
    _, address = serving(arena)
    page, other = open_page(), open_page(may_fail_to_load=True)
    sign_in(page, address, site.invite("Ben"))
    other.context.add_cookies(page.context.cookies())
    assert other.goto(f"{address}logs/ben").status == 200
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert page.context.cookies() == []
    assert other.reload().status == 401


def test_a_home_and_its_backup_on_one_host_both_stay_signed_in(site, arena, page):
    token = site.invite("Ben")
    arena("backup", "copy")
    first, address = serving(arena)
    arena.environment["ARENA_HOME"] = "copy"
    _, beside = serving(arena)
    del arena.environment["ARENA_HOME"]
    for each in (address, beside):
        sign_in(page, each, token)
    first.kill()
    first.wait()
    _, address = serving(arena)
    for each in (address, beside):
        page.goto(f"{each}upload")
        expect(page.get_by_text("Signed in as Ben")).to_be_visible()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert page.goto(f"{address}logs/ben").status == 200


@pytest.mark.needs("curl")
def test_uploads_with_no_name_from_the_form_and_by_its_curl_line(arena, page):
    first, second = (arena("invite", owner).stdout.strip() for owner in ("team 1", "team 2"))
    _, address = serving(arena, arena.write("cup.toml", 'games = ["coch"]'))
    sign_in(page, address, first)
    line = page.locator("details pre").text_content().splitlines()[0]
    expect(send(page, "bot.py", PLAIN.encode())).to_contain_text("team-1: entered")
    page.get_by_label("Bot's name").fill("")
    expect(send(page, "v2.py", LAST_LEGAL.encode())).to_contain_text("team-1: entered")
    expect(page.locator(".upload .chip")).to_have_text(["accepted", "accepted, but replaced"])

    arena.write("bot.py", PLAIN)
    environment = {**arena.environment, "TOKEN": second, "no_proxy": "*"}
    subprocess.run(line, shell=True, cwd=arena.folder, env=environment, check=True)
    wait_until(lambda: "in the queue" not in curl(second, f"{address}upload"))
    assert "team-2: entered" in curl(second, f"{address}upload")


def test_clicking_upload_twice_sends_one_upload(site, arena, page):
    _, address = serving(arena)
    sign_in(page, address, site.invite("Cy"))
    # A reply of 204 leaves the page as it is while a slow upload is on its way.
    sent = []
    page.route("**/upload", lambda route: (sent.append(route.request), route.fulfill(status=204)))
    choose(page, "mine.zip", coch_zip())
    button = page.locator("#send button").first
    with page.expect_response("**/upload"):
        button.evaluate("button => button.click()")
    assert button.evaluate("button => (button.click(), button.disabled)")
    expect(button).to_have_text("Uploading…")
    assert len(sent) == 1

    page.unroute("**/upload")
    page.reload()
    choose(page, "mine.zip", coch_zip())
    button.dblclick()
    expect(page.locator(".upload")).to_contain_text(["mine: entered"])
    expect(page.locator(".upload")).to_have_count(1)
    expect(button).to_be_enabled()


def test_the_deadline_is_the_owners_own_and_in_local_time_too(site, arena, open_page):
    decide(site, "cup", deadline=datetime(2999, 1, 1, 12, tzinfo=UTC))
    _, address = serving(arena)
    with site.database() as database, database.writing():
        Extensions(database).set("Ben", datetime(2999, 1, 2, 20, tzinfo=UTC))
    page = open_page(timezone_id="Asia/Tokyo")
    page.goto(f"{address}upload")
    expect(page.locator("main")).to_contain_text("2999-01-01 12:00:00 UTC (21:00 your time)")
    sign_in(page, address, site.invite("Ben"))
    expect(page.locator("#deadline")).to_contain_text(
        "2999-01-02 20:00:00 UTC (2999-01-03 05:00 your time), with your extension. Your"
    )


def test_the_page_follows_the_organisers_decisions(site, arena, page):
    _, address = serving(arena)
    page.set_viewport_size({"width": 360, "height": 700})
    sign_in(page, address, site.invite("Ben"))

    def states():
        page.reload()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        return page.locator("#bots .chip").all_inner_texts()

    site.enter("second")
    assert states() == ["playing", "left out"]
    with site.database() as database:
        Roster(database).withdraw("second")
        assert states() == ["playing", "withdrawn"]
        arena("close", "cup")
        assert states() == ["finished", "withdrawn"]
        expect(page.locator("main")).to_contain_text("closed, so no upload is taken")
        expect(page.locator("#send")).to_have_count(0)
        Disqualifications(database).add(Roster(database).find("ben").entry, MARKUP)
    assert states() == ["disqualified", "withdrawn"]
    expect(page.locator("#bots")).to_contain_text(MARKUP)
    expect(page.locator("#send")).to_have_count(0)


def test_logs_name_their_version_and_lead_to_a_faults_move(site, arena, records, page):
    _, address = serving(arena)
    with site.database() as database:
        version = Roster(database).find("ana").entry.version[:8]
    sign_in(page, address, site.invite(ANA))
    page.get_by_role("link", name="logs", exact=True).click()
    expect(page.locator("#version")).to_contain_text(f"{version}, which is your latest")
    site.enter("ana", like="ana", version="f" * 24)
    page.reload()
    expect(page.locator("#version")).to_contain_text(f"{version}. Your latest is ffffffff")

    told = page.locator("p", has_text="malformed").first
    expect(told).to_contain_text(MARKUP)
    board = records[told.get_by_role("link").inner_text()]
    [fault] = board["faults"]
    told.get_by_role("link").click()
    earlier = sum(len(deal["moves"]) + 1 for deal in board["deals"][: fault["deal"]])
    expect(page.locator("#scrub")).to_have_value(str(earlier + fault["move"] + 1))


def test_an_error_page_has_the_header_its_styles_and_a_way_on(site, arena, open_page):
    _, address = serving(arena)
    page = open_page(may_fail_to_load=True)
    for path, status in (("a/b/c", 404), ("/a//b%2Fc/", 404), ("sign-out", 405)):
        assert page.goto(address + path).status == status
        expect(page.locator(".masthead")).to_have_css("display", "flex")
        expect(page.locator(".brand")).to_have_text("cup")
        page.get_by_role("link", name="Boards").click()
        expect(page).to_have_url(f"{address}boards.html")
    assert page.goto(f"{address}logs/ben").status == 401
    for token, words in (("wrong", "token is wrong"), (site.invite("Ben"), "Logs of ben")):
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("main")).to_contain_text(re.compile(words))
