import sys
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from arena.contest.terms import MAX_UPLOAD_MB, MAX_UPLOADS_PER_HOUR
from arena.store.roster import Roster
from arena.store.uploads import Uploads
from arena.web.server import admission
from arena.web.server.upload_check import check_upload
from tests.support.registry import tarball
from tests.support.sources import PLAIN
from tests.web.copies import decide
from tests.web.homes import ANA, BROWSER, LiveSite, coch_zip

PAST = datetime(2020, 2, 3, 4, 5, tzinfo=UTC)


def queue(site):
    with site.database() as database:
        return Uploads(database).queue()


def owners(site):
    with site.database() as database:
        return {bot.entry.name: bot.entry.owner for bot in Roster(database).all()}


def checked(site, token):
    """The owner's reports, once the queue is empty."""
    for number in queue(site):
        check_upload(site.contest, number)
    return site.get("/upload", token).text


def assert_refused(response, status, words):
    assert (response.status_code, words in response.text) == (status, True), response.text


def test_no_token_a_wrong_one_or_a_revoked_one_gives_no_upload_and_no_log(site):
    revoked = site.invite(ANA)
    site.invite(ANA)
    for token in (None, "", "0" * 64, "ö", revoked):
        for response in (
            site.upload(token),
            site.get("/logs/ana", token),
            site.get("/upload", token),
        ):
            assert_refused(response, 401, "token")
            assert "private-log" not in response.text
        assert site.client.post("/sign-in", data={"token": token or ""}).status_code == 401
    assert queue(site) == []


def test_a_token_in_the_address_is_not_taken(site):
    token = site.invite(ANA)
    assert site.get(f"/logs/ana?token={token}").status_code == 401
    assert site.client.post(f"/sign-in?token={token}").status_code == 400


def test_an_owner_sees_their_own_logs_and_reports_and_nobody_elses(site):
    ana, ben = site.invite(ANA), site.invite("Ben")
    first, second = (site.get(f"/logs/ana?page={page}", ana).text for page in (1, 2))
    assert "ana-private-log" in first
    assert "ben-private-log" not in first
    assert "malformed on board" in first
    assert first.count("== coch") + first.count("== coinche") + first.count("== cego") == 20
    assert second == "Error: These logs have 1 page.\n"
    assert "  | ben-private-log ...\n" in site.get("/logs/ben", ben).text
    for bot in ("ana", "heuristic", "house", "nobody"):
        assert_refused(site.get(f"/logs/{bot}", ben), 403, "You have no bot")
    site.upload(ana, file_name="anas-file.py")
    assert "anas-file.py" in site.get("/upload", ana).text
    assert "anas-file" not in site.page("/upload", ben)


def test_signing_in_lasts_until_signing_out_or_a_new_invitation(site):
    for leave in (lambda: site.client.post("/sign-out"), lambda: site.invite("Ben")):
        token = site.invite("Ben")
        cookie = site.client.post("/sign-in", data={"token": f" {token}\n"}).headers["Set-Cookie"]
        assert "HttpOnly" in cookie
        assert "ben-private-log" in site.page("/logs/ben")
        leave()
        assert site.get("/logs/ben").status_code == 401
        assert 'name="token"' in site.page("/upload")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:81"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_cross_site_form_is_refused(site, headers):
    form = {"token": site.invite("Ben")}
    assert site.client.post("/sign-in", data=form, headers=headers).status_code == 403
    site.client.post("/sign-in", data=form)
    assert_refused(site.upload(None, headers=headers), 403, "another site")
    assert queue(site) == []
    assert site.upload(None, headers={"Origin": "http://localhost", **BROWSER}).status_code == 303
    assert len(queue(site)) == 1


def test_a_bad_upload_is_refused_at_once(site):
    token = site.invite("Ben")
    for excess in (1, 2**20):
        assert_refused(
            site.upload(token, bytes(MAX_UPLOAD_MB * 2**20 + excess)), 413, f"of {MAX_UPLOAD_MB} MB"
        )
    assert_refused(site.upload(token, file_name=""), 400, "No file came")
    assert_refused(site.upload(token, file_name="bot.exe"), 400, "Send a file ending in .py")
    assert_refused(site.upload(token, name="<b>"), 400, "cannot be a bot's name")
    assert_refused(site.upload(token, **dict.fromkeys("abcdefghijk", "")), 413, "10 fields")
    assert_refused(site.upload(token, name="second"), 403, "may have 1 bot, and you have ben")
    for name in ("ANA", "heuristic"):
        assert_refused(site.upload(token, name=name), 403, "is taken")
    assert queue(site) == site.jobs == []


def test_a_late_upload_is_refused(site):
    decide(site, "cup", deadline=PAST)
    token = site.invite("Ben")
    assert_refused(site.upload(token), 403, "The deadline was 2020-02-03 04:05:00 UTC")
    assert 'type="file"' not in site.page("/upload", token)


def test_a_server_that_takes_no_uploads_says_so(home):
    site = LiveSite(home, takes_uploads=False)
    token = site.invite("Ben")
    assert_refused(site.upload(token), 503, "takes no uploads")
    assert "takes no uploads" in site.page("/upload", token)


def test_an_owners_rate_is_limited(site):
    token = site.invite("Ben")
    for _ in range(MAX_UPLOADS_PER_HOUR):
        assert site.upload(token).status_code == 202
        with site.database() as database:
            Uploads(database).finish(*queue(site), "refused", "")
    assert_refused(site.upload(token), 429, f"{MAX_UPLOADS_PER_HOUR} uploads per hour")
    earlier = datetime.now(UTC) - timedelta(minutes=61)
    with site.database() as database:
        database.execute("UPDATE uploads SET received_at = ? WHERE id = 1", (earlier.isoformat(),))
    assert site.upload(token).status_code == 202


def test_the_queue_is_limited_but_a_replacement_needs_no_room(site, monkeypatch):
    monkeypatch.setattr(admission, "MAX_QUEUED", 3)
    for number in range(3):
        assert site.upload(token := site.invite(f"team {number}")).status_code == 202
    assert "Number 3 in the queue" in site.get("/upload", token).text
    assert_refused(site.upload(site.invite("Ben")), 503, "queue is full")
    assert site.upload(token, b"other").status_code == 202
    assert queue(site) == [1, 2, 4]


def test_a_tarball_is_taken_and_its_report_says_how_it_runs(site):
    token = site.invite("Cy")
    files = {"mine/Ace.py": PLAIN, "mine/bot.toml": 'games = "coch"'}
    site.upload(token, tarball(files), "my try.TAR.GZ")
    report = checked(site, token)
    assert "my-try: entered" in report
    assert "Run with: python ./Ace.py" in report


def test_an_owner_may_have_as_many_bots_as_the_organiser_allows(site):
    decide(site, "cup", bots_per_owner=2)
    token = site.invite("Ben")
    site.upload(token, coch_zip(), "../../second try.ZIP")
    assert "second-try: entered" in checked(site, token)
    site.upload(token, coch_zip(), "third.zip")
    assert "may have 2 bots, and you have ben, second-try" in checked(site, token)
    assert owners(site) == {"ana": ANA, "ben": "Ben", "second-try": "Ben"}


def test_bot_toml_cannot_claim_anothers_name(site):
    token = site.invite("Cy")
    site.upload(token, coch_zip(manifest='name = "ben"'))
    assert "the name 'ben' is taken" in checked(site, token)
    assert owners(site)["ben"] == "Ben"


def test_an_upload_that_came_in_time_is_entered_after_the_deadline(site):
    token = site.invite("Punctual")
    site.upload(token, coch_zip(manifest='name = "punctual"'))
    decide(site, "cup", deadline=PAST)
    assert "punctual: entered" in checked(site, token)


def test_revoking_a_token_stops_an_upload_that_is_already_queued(site):
    token = site.invite("Cy")
    site.upload(token, coch_zip())
    assert "has been revoked" in checked(site, site.invite("Cy"))
    assert "mine" not in owners(site)


def test_the_terms_hold_again_once_the_check_has_passed(site):
    token = site.invite("Cy")
    site.upload(token, coch_zip())
    with site.database() as database:
        ben = Roster(database).find("ben").entry

    def enter_another_meanwhile(frame, event, argument):
        if event == "return" and frame.f_code.co_name == "check_bot":
            with site.database() as database:
                Roster(database).add(replace(ben, name="other", owner="Cy"), "other", lambda: None)

    sys.setprofile(enter_another_meanwhile)
    try:
        assert "may have 1 bot, and you have other" in checked(site, token)
    finally:
        sys.setprofile(None)
    assert "mine" not in owners(site)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (coch_zip("from arena.sdk import run\nrun(lambda view: 1 / 0)"), 'File "./bot.py", line 2'),
        (coch_zip(manifest='build = "echo $PWD/out $HOME/tmp; false"'), "\n    out tmp"),
        (b"not a zip", "the zip is damaged"),
    ],
    ids=["check", "build", "zip"],
)
def test_a_report_explains_and_shows_nothing_of_the_host(site, content, words):
    token = site.invite("Cy")
    site.upload(token, content)
    report = checked(site, token)
    assert ": refused\n" in report
    assert words in report
    for private in (str(site.home.path), sys.prefix, 'File "/', "outside the sandbox", ".jsonl"):
        assert private not in report
