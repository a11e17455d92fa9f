import re
from http.client import HTTPConnection
from urllib.parse import urljoin, urlsplit

import pytest

from arena.contest.terms import MAX_UPLOAD_MB
from arena.web.server.app import MAX_BODY_MB
from tests.web.copies import copy_of_cup, decide
from tests.web.homes import BROWSER, LiveSite, serving


def header_of(text):
    return re.search(r"<header.*</header>", text, re.S)[0].replace(' aria-current="page"', "")


def links_in(text, address):
    links = re.findall(r'(?:href|src|action)="([^"]*)"', text)
    return {urljoin(f"http://host{address}", link).removeprefix("http://host") for link in links}


def test_every_kind_of_error_has_the_header_of_the_other_pages(site, monkeypatch):
    token = site.invite("Ben")
    header = header_of(site.page("/upload", token))
    assert "Boards" in header
    responses = {
        400: site.upload(token, file_name="", headers=BROWSER),
        401: site.upload(None, headers=BROWSER),
        403: site.upload(token, name="ana", headers=BROWSER),
        404: site.get("/nothing", **BROWSER),
        405: site.get("/sign-in", **BROWSER),
        413: site.upload(token, bytes((MAX_UPLOAD_MB + 1) * 2**20), headers=BROWSER),
        503: LiveSite(site.home.path, takes_uploads=False).upload(token, headers=BROWSER),
    }
    monkeypatch.setattr("arena.web.server.entrant_routes.OwnerStates", lambda *_: 1 / 0)
    responses[500] = site.get("/upload", token, **BROWSER)
    for status, response in responses.items():
        assert (response.status_code, header_of(response.text)) == (status, header)
        assert "the leaderboard</a>" in response.text
        assert ('name="token"' in response.text) == (status == 401)
    assert "division" not in responses[500].text
    assert "POST" in responses[405].headers["Allow"]


@pytest.mark.parametrize(
    "address", ["/a/b/c", "/bots/", "/static/none.css", "/t/none/bots/x.html", "/a%2Fb", "/logs/x"]
)
@pytest.mark.parametrize("headers", [{}, {"X-Forwarded-Prefix": "/contest"}])
def test_the_links_lead_on_from_any_depth_below_a_sub_path(site, address, headers):
    response = site.get(address, **BROWSER, **headers)
    assert response.status_code in (401, 404)
    links = links_in(response.text, f"/contest{address}")
    assert {"/contest/index.html", "/contest/upload", "/contest/static/site.css"} < links
    for link in links - {"/contest/sign-in"}:
        assert site.get(link.removeprefix("/contest"), **BROWSER).status_code == 200, link


@pytest.mark.parametrize("address", ["none", "a/b/c", "bots/x.html", "boards.html?bot=x", "logs/x"])
@pytest.mark.parametrize("headers", [{}, {"X-Forwarded-Prefix": "/contest"}])
def test_an_error_in_a_published_tournament_has_its_header(home, address, headers):
    site = LiveSite(home, tournament="cup")
    copy_of_cup(site, "final", ["zed", "zoe"])
    decide(site, "final", is_published=True)
    response = site.get(f"/t/final/{address}", **BROWSER, **headers)
    assert response.status_code in (400, 401, 404)
    header, address = header_of(response.text), f"/contest/t/final/{address}"
    assert re.search('class="brand".*>final</a>', header)
    wanted = links_in(header_of(site.page("/t/final/")), "/contest/t/final/")
    assert links_in(header, address) == wanted
    body = response.text.partition("<main>")[2]
    ways_on = {"/contest/t/final/index.html", "/contest/upload"}
    assert links_in(body, address) - {"/contest/sign-in"} == ways_on


def test_a_database_that_cannot_be_read_still_gives_a_page(site):
    site.home.database.write_bytes(b"damaged" * 1000)
    response = site.get("/nothing", **BROWSER)
    assert (response.status_code, "Leaderboard" in header_of(response.text)) == (404, True)


def test_a_body_too_large_to_read_gets_the_sites_page(arena, home):
    _, address = serving(arena)
    connection = HTTPConnection(urlsplit(address).netloc)
    length = {"Content-Length": str(2 * MAX_BODY_MB * 2**20)}
    connection.request("POST", "/upload", headers={**length, **BROWSER})
    with connection.getresponse() as response:
        text = response.read().decode()
    assert (response.status, response.will_close) == (413, True)
    assert f"larger than the limit of {MAX_UPLOAD_MB} MB" in text
    assert "cup</a>" in header_of(text)
