"""`arena revoke --forget`: an owner who was added by mistake leaves no trace."""

from tests.support.sources import bot
from tests.upkeep.term import FORMULA, ZOE, enter, files_in, sheet_of, sql, upload, write_bot


def owners_in(arena):
    return {row["owner"].lstrip("'") for row in sheet_of(arena("grades"))}


def test_an_invited_owner_goes_with_their_token_uploads_and_extension(term):
    upload(term, "Stray", "refused")
    upload(term, "Stray", None)
    kept = upload(term, ZOE, "refused")
    term("extend", "Stray", "2999-01-01T00:00Z")
    term("revoke", "Stray")
    assert owners_in(term) == {ZOE, FORMULA, "Stray"}
    assert term("revoke", "STRAY", "--forget").stdout == "'Stray' is removed, with 2 uploads.\n"
    assert owners_in(term) == {ZOE, FORMULA}
    assert sql(term, "SELECT owner FROM invitations") == [(ZOE,)]
    assert sql(term, "SELECT id FROM uploads") == [(kept,)]
    assert sql(term, "SELECT * FROM upload_queue") == sql(term, "SELECT * FROM extensions") == []
    assert "unknown owner 'Stray'" in term.refusal("revoke", "Stray", "--forget")


def test_an_imported_team_with_no_bot_goes_with_its_report(term):
    write_bot(term, "class/homework-ada", bot())
    term.write("class.csv", "name,login,team\nAda Exampleton,ada,red\nBo Muster,bo,gone\n")
    term("import", "class", "--roster", "class.csv")
    assert term("revoke", "gone", "--forget").stdout == "'gone' is removed.\n"
    assert owners_in(term) == {ZOE, FORMULA, "red"}
    assert files_in(term.home / "reports").keys() == {"red.txt"}


def test_an_owner_with_a_bot_or_a_result_stays(term):
    assert "they have entered zoe" in term.refusal("revoke", ZOE, "--forget")
    term("withdraw", "zoe")
    assert "they have an entry in cup" in term.refusal("revoke", ZOE, "--forget")
    term("disqualify", "zoe", "--reason", "Copied.")
    assert "zoe is disqualified" in term.refusal("revoke", ZOE, "--forget")
    assert owners_in(term) == {ZOE, FORMULA}


def test_a_withdrawn_bot_that_is_in_no_tournament_goes_too(term):
    enter(term, "stray", "Stray", {"bot.py": ""})
    term("withdraw", "stray")
    said = term("revoke", "Stray", "--forget").stdout
    assert said == "'Stray' is removed, with the withdrawn stray.\n"
    assert owners_in(term) == {ZOE, FORMULA}
    assert "stray" not in term("bots").stdout
