import pytest

from arena.store.owners import hash_of
from arena.store.roster import Roster
from arena.store.uploads import Uploads
from arena.web.server.upload_check import check_upload
from tests.web.homes import coch_zip


def invite_as_before(site, *owners):
    """Each spelling gets a row of its own, whose token is that spelling."""
    with site.database() as database:
        for owner in owners:
            row = (owner, hash_of(owner.encode().hex()))
            database.execute("INSERT INTO invitations (owner, token_hash) VALUES (?, ?)", row)
    return [owner.encode().hex() for owner in owners]


def test_two_stored_spellings_share_their_bots_logs_and_uploads(site):
    loud, accented, other = invite_as_before(site, "BEN", "Bén", "B-en")
    assert "ben-private-log" in site.get("/logs/ben", accented).text
    assert site.get("/logs/ben", other).status_code == 403
    assert "you have ben" in site.upload(loud, coch_zip(), name="second").text
    assert site.upload(loud, coch_zip(), "shouted.zip", name="ben").status_code == 202
    assert site.upload(accented, coch_zip(), name="ben").status_code == 202
    assert site.queue() == [2]
    assert "shouted.zip" in site.get("/upload", accented).text
    assert "shouted.zip" not in site.get("/upload", other).text


def test_an_invitation_revokes_the_token_of_every_spelling(site):
    earlier = invite_as_before(site, "BEN", "Bén")
    site.upload(earlier[1], coch_zip(), "kept.zip")
    token = site.invite("ben")
    assert [site.get("/upload", each).status_code for each in earlier] == [401, 401]
    assert "kept.zip" in site.get("/upload", token).text


@pytest.mark.slow
def test_another_spelling_replaces_the_bot_and_keeps_the_first(site, arena):
    arena.write("new.zip", coch_zip())
    arena("submit", "new.zip", "--name", "ben", "--owner", "BÉN")
    site.upload(site.invite("Zoë"), coch_zip(), name="zed")
    with site.database() as database:
        check_upload(site.contest, *Uploads(database).queue())
        arena("submit", "new.zip", "--name", "zed", "--owner", "zoe")
        arena("submit", "new.zip", "--name", "dash", "--owner", "a-b")
        assert "another owner" in arena.refusal("submit", "new.zip", "--name=dash", "--owner=a_b")
        owners = [Roster(database).find(name).entry.owner for name in ("ben", "zed")]
    assert owners == ["Ben", "Zoë"]
