"""An owner's versions and trials, as curl reaches them."""

import io
import json
import re
import zipfile
from datetime import UTC, datetime

import pytest

from arena.contest.terms import MAX_TRIALS_PER_HOUR
from arena.records.settings import Entry
from arena.store.roster import Roster
from arena.store.tournaments import Tournaments
from arena.store.uploads import TRIALS_WITH_BOARDS, Uploads
from arena.tournament.formats.ladder import Usage, account_of
from arena.web.server import trials
from tests.support.sources import LAST_LEGAL, bot
from tests.web.homes import BROWSER, MARKUP, LiveSite, coch_zip

CUP = 'games = "coch"\nboards = 4\nrate_by = "points"\nbaselines = ["./keeper.py"]\n'
FIRST = bot(act="say('first-private')")
SECOND = LAST_LEGAL.replace("reply(message, m", "say('second-private'); reply(message, m")


class Owner:
    def __init__(self, arena, name):
        self.site = LiveSite(arena.home, tournament="cup", file=str(arena.folder / "cup.toml"))
        self.name, self.token = name, self.site.invite(name)

    def get(self, address, **headers):
        return self.site.get(address, self.token, **headers)

    def post(self, address, **form):
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.site.client.post(address, data=form, headers=headers)

    def enter(self, source, **form):
        assert self.site.upload(self.token, coch_zip(source), **form).status_code == 202
        return re.search(r": entered, version (\w+)", self.site.reports(self.token))[1]

    def send_trial(self, source, **form):
        return self.post("/trials", file=(io.BytesIO(coch_zip(source)), "mine.zip"), **form)

    def tried(self, source, **form):
        sent = self.send_trial(source, **form)
        assert sent.status_code == 202, sent.text
        trials.run_trial(self.site.contest, int(sent.location.split("/")[1]))
        return f"/{sent.location}"

    def latest(self):
        with self.site.database() as database:
            return Roster(database).find("mine").entry.version[:8]


def play_two_versions(arena):
    arena.write("keeper.py", bot(act="say('baseline-private')"))
    arena.write("cup.toml", CUP)
    arena.home.mkdir()
    ana = Owner(arena, "Ana")
    for source, note in ((FIRST, f"plain {MARKUP}"), (SECOND, "")):
        ana.enter(source, note=note)
        arena("run", "cup.toml", "--workers", 1)


@pytest.fixture
def arena(prebuilt, monkeypatch):
    # These bots would play for long before their verdict.
    monkeypatch.setattr(trials.comparing, "default_max_boards", lambda game: 7)
    return prebuilt(play_two_versions)


@pytest.fixture
def ana(arena):
    return Owner(arena, "Ana")


@pytest.fixture
def ben(arena):
    return Owner(arena, "Ben")


def versions_of(owner):
    return re.findall(r"^  (\w{8})  (.*)", owner.get("/upload").text, re.M)


def test_each_version_has_its_note_results_logs_and_files(ana, ben):
    (second, now), (first, then) = versions_of(ana)
    assert re.match(r"Rank \d of 2, rating [\d.]+, with a fault on 0 of 4 boards\.$", now)
    assert re.match(rf"Rank \d of 2, .* Note: plain {re.escape(MARKUP)}$", then)
    assert MARKUP not in ana.get("/upload", **BROWSER).text
    for version, own, other in ((first, "first", "second"), (second, "second", "first")):
        logs = ana.get(f"/logs/mine?version={version}").text
        assert (f"{own}-private" in logs, f"{other}-private" in logs) == (True, False)
    assert "had no fault." in ana.get("/logs/mine?faults=1").text
    files = zipfile.ZipFile(io.BytesIO(ana.get(f"/versions/mine/{first}.zip").data))
    assert files.read("bot.py").decode() == FIRST

    assert ana.post(f"/versions/mine/{second}/note", note=" worse\n?").status_code == 200
    assert versions_of(ana)[0][1].endswith("Note: worse ?")
    assert ana.post(f"/versions/mine/{second}/note", note="x" * 201).status_code == 400
    assert "No note came" in ana.post(f"/versions/mine/{second}/note").text
    assert ana.get("/versions/mine/0000.zip").status_code == 404
    for address in (f"/versions/mine/{first}.zip", f"/logs/mine?version={first}"):
        assert (ben.get(address).status_code, ben.site.get(address).status_code) == (403, 401)
    for action in ("enter", "note"):
        assert ben.post(f"/versions/mine/{first}/{action}", note="mine now").status_code == 403
    assert "plain" not in ben.site.page("/bots/mine.html").partition('id="versions"')[2]


def test_a_version_has_one_name_on_every_page(ana):
    names = [name for name, _ in versions_of(ana)]
    for address in ("/upload", "/bots/mine.html"):
        page = ana.get(address, **BROWSER).text
        assert re.findall(r'<strong class="id">(\w+)<', page) == names
        assert not re.search(r">v\d", page)


def test_an_earlier_version_is_entered_again_as_any_upload_is(arena, ana):
    (second, _), (first, _) = versions_of(ana)
    assert ana.post(f"/versions/mine/{first}/enter").status_code == 202
    assert f"mine: entered, version {first}" in ana.site.reports(ana.token)
    assert [name for name, _ in versions_of(ana)] == [first, second]
    assert "Note: plain" in versions_of(ana)[0][1]

    arena.write("cup.toml", CUP + "deadline = 2020-01-01T00:00:00Z")
    assert ana.post(f"/versions/mine/{second}/enter").status_code == 403
    assert ana.send_trial(FIRST).status_code == 403
    assert "Enter this one again" not in ana.get("/upload", **BROWSER).text


def test_a_trial_plays_the_entered_version_and_enters_nothing(arena, ana, ben):
    before, rankings = ana.latest(), arena.rankings()
    address = ana.tried(bot(act="say('trial-private')"), note="an idea")
    told = ana.get(address).text
    assert re.search(rf"Points per board, mine.zip \(trial\) minus mine@{before}: \S+ \(95%", told)
    assert "after 7 boards of Cöch" in told
    assert (ana.latest(), arena.rankings(), ana.site.queue()) == (before, rankings, [])
    assert f"{address[1:]}: mine.zip against mine, tried." in ana.get("/upload").text
    assert "trial-private" not in arena("logs", "mine").stdout

    board = re.search(r"http://localhost(\S+\.html)", told)[1]
    for headers in (BROWSER, {}):
        page = ana.get(board, **headers).text
        assert ("trial-private" in page, "second-private" in page) == (True, True)
    assert "trial-private" in ana.get(f"{address}/logs").text
    assert "mine.zip against mine" in ana.get(address, **BROWSER).text
    seat_file, _ = seat_file_of(ana, board)
    assert ana.get(seat_file).json["format"] == 1
    for private in (address, board, seat_file, f"{address}/logs"):
        assert (ben.get(private).status_code, ben.site.get(private).status_code) == (404, 401)
    assert ana.get(f"/boards/{board.rpartition('/')[2]}").status_code == 404
    assert ben.post(f"{address}/enter").status_code == 404

    assert ana.post(f"{address}/enter").status_code == 202
    ana.site.reports(ana.token)
    assert f"passed, version {ana.latest()}" in told
    assert versions_of(ana)[0][1].endswith("Note: an idea")
    assert ana.get(address).text.endswith("These files are your latest version.\n")


def seat_file_of(owner, replay):
    page = owner.get(replay, **BROWSER).text
    name, seat = re.search(r'href="(\S+\.seat(\d)\.json)"', page).groups()
    return f"{replay.rpartition('/')[0]}/{name}", int(seat)


def test_a_board_of_the_site_is_debugged_in_another_home(arena, ana, ben, tmp_path):
    board = next(each for each in reversed(arena.export()[1]) if each["board"])
    address, seat = seat_file_of(ana, f"/boards/{board['id']}.html")
    assert ".seat" not in ben.get(f"/boards/{board['id']}.html", **BROWSER).text
    others = address.replace(f"seat{seat}", f"seat{seat + 1}")
    refusals = (ana.get(others), ben.get(address), ben.site.get(address))
    assert [each.status_code for each in refusals] == [403, 403, 401]

    saved, laptop = ana.get(address).text, ("--home", tmp_path / "laptop", "debug")
    arena.write("mine.py", SECOND)
    here = arena("debug", board["id"], "mine.py").stdout
    assert here.count("as before") == here.count("It now chooses") > 0
    as_a_browser_saves = "\ufeff" + json.dumps(json.loads(saved), indent=2, ensure_ascii=False)
    for text in (saved, as_a_browser_saves.replace("\n", "\r\n")):
        assert arena(*laptop, arena.write("seat.json", text), "mine.py").stdout == here
    for text in (saved[:-9], saved.replace('"seat":', '"seat":9'), "[" * 10**5, ""):
        told = arena(*laptop, arena.write("seat.json", text), "mine.py", status=2).stderr
        assert "is not a seat's file" in told


def test_a_seats_file_holds_no_text_of_anothers_fault(arena, ana):
    arena.write(
        "keeper.py", bot(act="if hello['seat'] == 3: reply(message, 'their-words'); continue")
    )
    arena("run", "cup.toml", "--workers", 1)
    board = next(each for each in arena.export("cup", "--private")[1] if each["faults"])
    assert "their-words" in board["faults"][0]["detail"]
    saved = ana.get(seat_file_of(ana, f"/boards/{board['id']}.html")[0]).text
    assert ('"illegal"' in saved, "their-words" in saved) == (True, False)


def test_a_baseline_can_be_the_opponent_and_keeps_its_prints(ana, ben):
    told = ben.get(ben.tried(SECOND)).text
    assert "(trial) minus keeper" in told
    board = re.search(r"http://localhost(\S+\.html)", told)[1]
    for headers in (BROWSER, {}):
        page = ben.get(board, **headers).text
        assert ("second-private" in page, "baseline-private" in page) == (True, False)
    for form in ({"against": "mine"}, {"against": "./keeper.py"}, {"game": "cego"}):
        assert ben.send_trial(FIRST, **form).status_code == 400


def test_a_trial_that_fails_its_check_gets_the_report_and_is_no_upload(ben):
    address = ben.tried(bot(act="1 / 0"))
    assert re.search(r": refused\n.*ZeroDivisionError", ben.get(address).text, re.S)
    assert ben.post(f"{address}/enter").status_code == 409
    with ben.site.database() as database:
        assert "ben" not in Uploads(database).last_states()


def test_a_trial_ends_at_its_time(ben, monkeypatch):
    monkeypatch.setattr(trials, "TRIAL_SECONDS", 0)
    assert "No board of Cöch ended within 0 s" in ben.get(ben.tried(FIRST)).text


def test_trials_have_their_own_limit_and_hold_up_no_freeze(arena, ana):
    sent = [ana.send_trial(f"{FIRST}# {n}") for n in range(MAX_TRIALS_PER_HOUR + 1)]
    assert [each.status_code for each in sent] == [202] * MAX_TRIALS_PER_HOUR + [429]
    ana.enter(FIRST + "# An upload still goes through.")
    arena("freeze", "cup.toml", "--latest")


def test_a_trial_counts_as_its_owners_time_on_the_ladder(ben):
    ben.tried(FIRST)
    usage = Usage()
    with ben.site.database() as database:
        stored = Uploads(database, are_trials=True)
        ((*_, seconds, _),) = stored.trials_ended_since(datetime.fromtimestamp(0, UTC))
        for _ in range(2):
            usage.add_trials(stored, now=0)
    assert 0.5 * seconds < usage.of(account_of(Entry("any", "Ben", "", ())), 0) <= seconds
    assert usage.of(account_of(Entry("mine", "Ana", "", ())), 0) == 0


@pytest.mark.slow
def test_only_the_last_trials_keep_their_boards_and_they_go_with_their_owner(arena, ben):
    first, second, *_ = (ben.tried(f"{SECOND}# {n}") for n in range(TRIALS_WITH_BOARDS + 1))
    assert ["/boards/" in ben.get(each).text for each in (first, second)] == [False, True]
    assert "minus keeper" in ben.get(first).text
    arena("backup", "copy")
    arena("revoke", "Ben", "--forget")
    with ben.site.database() as database:
        assert database.execute("SELECT name FROM tournaments").fetchall() == [("cup",)]
        assert Tournaments(database).named("cup").damaged_ids() == []


def test_a_replay_has_prints_for_the_owner_alone(arena, ana, ben):
    address = f"/boards/{arena.export()[1][1]['id']}.html"
    own, other, public = ana.get(address).text, ben.get(address).text, ben.site.page(address)
    assert re.findall(r"\w+-private", own + other + public) == re.findall(r"second-private", own)
    assert "second-private" in own
    assert ["sign in</a>" in page for page in (own, other, public)] == [False, False, True]


@pytest.mark.parametrize("cause", ["disqualified", "no sandbox", "none"])
def test_only_an_owner_who_can_upload_is_told_to_hurry(arena, ana, cause):
    arena.write("cup.toml", CUP + "deadline = 2999-01-01T00:00:00Z")
    if cause == "disqualified":
        arena("disqualify", "mine", "--reason", "Copied.")
    site = LiveSite(arena.home, cause != "no sandbox", file=str(arena.folder / "cup.toml"))
    page = site.page("/upload", ana.token)
    assert ("must arrive by then" in page, "2999" in page) == (cause == "none", True)
    assert ("Sign in with your token and upload" in site.page("/start.html")) == (
        cause != "no sandbox"
    )


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("logs/mine?faults=1", "logs/mine?faults=1"),
        ("", "upload"),
        ("//elsewhere.invalid/x", "elsewhere.invalid/x"),
        ("https://elsewhere.invalid", "https%3A/elsewhere.invalid"),
        ("\\\\elsewhere.invalid", "%5C%5Celsewhere.invalid"),
        ("../%2e%2e/other\r\n", "other%0D%0A"),
    ],
)
def test_signing_in_returns_to_the_page_that_asked_and_never_leaves_the_site(ana, asked, expected):
    signed_in = ana.site.client.post("/sign-in", data={"token": ana.token, "next": asked})
    assert signed_in.location == expected


def test_the_form_remembers_the_page_even_after_a_wrong_token(ana):
    remembered = '<input type="hidden" name="next" value="logs/mine?faults=1">'
    assert remembered in ana.site.get("/logs/mine?faults=1", **BROWSER).text
    form = {"token": "wrong", "next": "logs/mine?faults=1"}
    assert remembered in ana.site.client.post("/sign-in", data=form, headers=BROWSER).text
