import shutil
from datetime import UTC, datetime, timedelta

import pytest

from arena.store.owners import SESSION_DAYS, SESSIONS_PER_TOKEN
from tests.web.homes import LiveSite


def cookie_for(site, token, **headers):
    """The whole Set-Cookie header of a browser that is new to the site."""
    client = site.client.application.test_client()
    return client.post("/sign-in", data={"token": token}, headers=headers).headers["Set-Cookie"]


def request_with(site, cookie, address="/logs/ben", method="GET", **options):
    client = site.client.application.test_client(use_cookies=False)
    return client.open(address, method=method, headers={"Cookie": cookie.split(";")[0]}, **options)


def is_signed_in(site, cookie):
    return {200: True, 401: False}[request_with(site, cookie).status_code]


def test_signing_out_ends_copies_of_the_cookie_and_no_other_session(site):
    token = site.invite("Ben")
    first, second = cookie_for(site, token), cookie_for(site, token)
    assert is_signed_in(site, first)
    request_with(site, first, "/sign-out", "POST")
    assert [is_signed_in(site, first), is_signed_in(site, second)] == [False, True]


def test_signing_in_again_ends_the_browsers_earlier_session(site):
    cookie = cookie_for(site, site.invite("Ben"))
    request_with(site, cookie, "/sign-in", "POST", data={"token": site.invite("Cy")})
    assert not is_signed_in(site, cookie)


def test_a_session_outlives_its_server_but_not_its_token(site, home, arena):
    cookie = cookie_for(site, site.invite("Ben"))
    assert is_signed_in(LiveSite(home), cookie)
    arena("revoke", "Ben")
    assert not is_signed_in(site, cookie)


def test_the_home_holds_nothing_that_signs_in(site):
    cookie = cookie_for(site, site.invite("Ben"))
    name = cookie.split("=")[0]
    with site.database() as database:
        [row] = database.execute("SELECT * FROM sessions").fetchall()
    for value in (*row, "", "ö", "x" * 5000):
        assert not is_signed_in(site, f"{name}={value}")


def test_sessions_are_limited_in_number_and_age(site):
    others = cookie_for(site, site.invite("Cy"))
    token = site.invite("Ben")
    oldest, second, *_ = [cookie_for(site, token) for _ in range(SESSIONS_PER_TOKEN + 1)]
    assert [is_signed_in(site, oldest), is_signed_in(site, second)] == [False, True]
    assert request_with(site, others, "/upload").status_code == 200

    past = datetime.now(UTC) - timedelta(days=SESSION_DAYS, minutes=1)
    with site.database() as database:
        database.execute("UPDATE sessions SET started_at = ?", (past.isoformat(),))
        assert not is_signed_in(site, second)
        cookie_for(site, token)
        assert database.execute("SELECT count(*) FROM sessions").fetchone() == (1,)


def test_a_copy_of_the_home_has_its_own_cookie_and_none_of_its_sessions(site, home, tmp_path):
    token = site.invite("Ben")
    name, _, value = cookie_for(site, token).partition("=")
    copy = LiveSite(shutil.copytree(home, tmp_path / "copy"))
    other_name = cookie_for(copy, token).split("=")[0]
    assert other_name != name
    assert not is_signed_in(copy, f"{other_name}={value}")


@pytest.mark.parametrize(
    ("headers", "is_secure"),
    [
        ({}, False),
        ({"X-Forwarded-Proto": "http", "Origin": "http://localhost"}, False),
        ({"X-Forwarded-Proto": "https"}, True),
        ({"Origin": "https://localhost"}, True),
    ],
)
def test_the_cookie_is_secure_over_https(site, headers, is_secure):
    assert ("; Secure" in cookie_for(site, site.invite("Ben"), **headers)) == is_secure
