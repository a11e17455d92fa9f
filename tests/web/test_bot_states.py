"""What an owner is told of their bots, in the text for curl."""

from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from arena.contest.freezing import freeze
from arena.records.packages import Package, PackageRules
from arena.records.settings import Recipe, Setup
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications, Extensions
from arena.store.tournaments import Tournaments
from arena.store.uploads import Uploads
from arena.store.versions import Setups
from tests.web.homes import ANA, MARKUP, LiveSite, coch_zip

NEWER = "f" * 24


@pytest.fixture
def ben(site):
    return site.invite("Ben")


@pytest.fixture
def entry(site):
    with site.database() as database:
        return Roster(database).find("ben").entry


def served_from(arena, text, **terms):
    file = arena.folder / arena.write("cup.toml", text)
    return LiveSite(arena.home, tournament="cup", file=str(file), **terms)


def uploaded(site, token, entry):
    """Stores an upload as if it had passed its check and become this entry."""
    site.upload(token, file_name=f"{entry.version[:8]}.zip")
    site.enter(entry.name, version=entry.version)
    with site.database() as database, database.writing():
        Uploads(database).accept(*Uploads(database).queue(), entry, "its report", 1)


def states_of_uploads(site, token):
    lines = site.reports(token).splitlines()
    return [line.rpartition("UTC: ")[2] for line in lines if line.startswith("== ")]


def test_a_bot_that_plays_is_replaced_and_then_withdrawn(site, ben, entry, arena):
    old = entry.version[:8]
    uploaded(site, ben, entry)
    assert site.reports(ben).startswith(f"ben (playing). Version {old} is in the tournament.\n")
    assert f"from version {old}, which is your latest." in site.get("/logs/ben", ben).text

    uploaded(site, ben, replace(entry, version=NEWER))
    assert (
        f"{old} plays now. The newer version ffffffff is waiting for the next run"
        in site.reports(ben)
    )
    assert states_of_uploads(site, ben) == ["accepted", "accepted, but replaced"]
    assert f"from version {old}. Your latest is ffffffff" in site.get("/logs/ben", ben).text

    arena("withdraw", "ben")
    assert site.reports(ben).startswith("ben (withdrawn).")
    assert states_of_uploads(site, ben)[0] == "accepted, but withdrawn"


def test_why_a_bot_is_left_out(site, arena):
    token = site.invite("Cy")
    site.enter("cy", owner="Cy", version=NEWER, games=("coch",))
    with site.database() as database:
        package = Package("python", "compass", "1.0", "0" * 64)
        Setups(database).put(NEWER, Setup(Recipe(None, ("python", "bot.py"), (package,))))
    for text, words in {
        "": "(entered). Version ffffffff is waiting for the next run.",
        'bots = ["ana", "CY"]': "(entered).",
        'bots = ["ana", "ben"]': "(left out). Version ffffffff is not on the organiser's list",
        'bots = ["cy@1234"]': "(left out). Version ffffffff is not on the organiser's list of bots "
        "for this tournament, which names version 1234.",
        'games = ["cego"]': "(left out). Version ffffffff plays none of this tournament's games",
        'packages.allow = ["numpy"]': "(left out). Version ffffffff was entered with packages",
    }.items():
        assert served_from(arena, text).reports(token).startswith(f"cy {words}")
    assert "is not on the organiser's list" in site.reports(token)  # By the file that was run.


@pytest.mark.parametrize("lock", ["frozen", "closed"])
def test_a_frozen_or_closed_tournament_keeps_its_version_and_refuses_uploads(
    site, ben, entry, arena, lock
):
    uploaded(site, ben, entry)
    uploaded(site, ben, replace(entry, version=NEWER))
    arena(*{"frozen": ("freeze", "--last-run"), "closed": ("close", "--force")}[lock], "cup")
    assert (
        f"The tournament is {lock}, with version {entry.version[:8]}. "
        "The newer version ffffffff does not enter it."
    ) in site.reports(ben)
    assert states_of_uploads(site, ben) == ["accepted, but not in this tournament", "accepted"]

    cy = site.invite("Cy")
    site.enter("cy", owner="Cy")
    assert f"cy (left out). The tournament is {lock}, and version" in site.reports(cy)
    refused = site.upload(cy)
    assert (refused.status_code, f"The tournament is {lock}" in refused.text) == (403, True)
    assert 'type="file"' not in site.page("/upload", cy)


def test_an_owner_is_told_if_a_frozen_final_does_not_allow_their_packages(site, arena):
    site = LiveSite(arena.home, tournament="cup")
    site.enter("cy", owner="Cy", version=NEWER)
    with site.database() as database, database.writing():
        package = Package("python", "compass", "1.0", "0" * 64)
        Setups(database).put(NEWER, Setup(Recipe(None, ("python", "bot.py"), (package,))))
        freeze("final", [Roster(database).find("cy").entry], database)
        cup = site.contest.results(database).tournament
        strict = replace(cup.settings, packages=PackageRules(allow=()))
        Tournaments(database).save(replace(cup, name="final", settings=strict), "", [])
    assert "final does not allow the packages of cy" in site.reports(site.invite("Cy"))


def test_a_disqualified_bots_owner_is_refused_at_arrival_and_at_entry(site, ben, entry):
    site.upload(ben, coch_zip())
    with site.database() as database:
        Disqualifications(database).add(entry, f"copied {MARKUP}\x1b")
        for name in ("", "ben", "another"):
            refused = site.upload(ben, coch_zip(), name=name)
            assert refused.status_code == 403
            assert refused.text.endswith(f"The organiser's reason: copied {MARKUP}\\x1b\n")
        reports = site.reports(ben)
        assert reports.startswith("ben (disqualified). The organiser's reason: copied")
        assert ": refused\nmine.zip: your bot ben is disqualified" in reports
        assert Roster(database).find("ben").entry == entry
        assert site.upload(site.invite(ANA)).status_code == 202
        Disqualifications(database).remove(entry)
    assert site.upload(ben).status_code == 202


def test_curl_is_told_the_owners_own_deadline(site, ben, arena):
    site = served_from(arena, "deadline = 2020-02-03T04:05:00+01:00")
    assert site.reports(ben).startswith("The deadline was 2020-02-03 03:05:00 UTC.\n")
    assert site.upload(ben).status_code == 403
    with site.database() as database, database.writing():
        Extensions(database).set("BEN", datetime(2999, 1, 1, tzinfo=UTC))
    told = "The deadline is 2999-01-01 00:00:00 UTC, with your extension.\n"
    assert site.get("/upload", ben).text.startswith(told)
    assert site.upload(ben).text.endswith(told)
    assert site.upload(site.invite(ANA)).status_code == 403


def test_the_logs_of_another_tournament_are_its_owners_once_it_is_published(site, ben, arena):
    site = LiveSite(arena.home, tournament="practice")
    assert site.get("/t/cup/logs/ben", ben).status_code == 404
    assert "cup" not in site.reports(ben)
    arena("publish", "cup")
    assert "Its logs are at t/cup/logs/ben" in site.reports(ben)
    assert 'href="t/cup/logs/ben"' in site.page("/upload", ben)
    assert "ben-private-log" in site.page("/t/cup/logs/ben", ben)
    assert site.get("/t/cup/logs/ana", ben).status_code == 403
    assert site.get("/t/cup/logs/ben").status_code == 401


def test_a_baseline_that_was_given_by_path_keeps_its_name(site):
    with site.database() as database, database.writing():
        tournament = site.contest.results(database).tournament
        settings = replace(tournament.settings, baselines=("staff",))
        Tournaments(database).save(replace(tournament, settings=settings), "", [])
    assert "'Staff' is taken" in site.upload(site.invite("Cy"), name="Staff").text


def test_on_a_ladder_a_version_has_no_place_and_then_a_provisional_one(site, ben):
    def told(provisional, has_played=True):
        with site.database() as database, database.writing():
            results = site.contest.results(database)
            tournament, (standings, _) = results.tournament, results.stored_standings()
            ladder = replace(tournament, settings=replace(tournament.settings, ladder=True))
            Tournaments(database).save(ladder, "", results.schedule() if has_played else [])
            coch = standings.games["coch"]
            rows = [replace(row, provisional=provisional) for row in coch.rows]
            results.store_standings(replace(standings, games={"coch": replace(coch, rows=rows)}))
        playing = LiveSite(site.home.path, plays=True)
        refreshes = "data-refresh-seconds" in playing.page("/upload", ben)
        return playing.reports(ben).splitlines()[0].partition("tournament")[2], refreshes

    assert told(provisional=True) == (", and its place is provisional.", True)
    assert told(provisional=False) == (".", False)
    assert told(provisional=False, has_played=False) == (", and has no place yet.", True)
