import subprocess

import pytest

from tests.support.command import wait_until
from tests.upkeep.term import ZOE, chatty, sheet_of, sql
from tests.web.homes import coch_zip, serving

pytestmark = [pytest.mark.slow, pytest.mark.needs("curl")]


def test_a_ladder_is_pruned_copied_and_graded_while_it_takes_uploads(term):
    tokens = sheet_of(term("invite", "--roster", term.write("class.csv", f"team\n{ZOE}\nlate\n")))
    term.write("ladder.toml", 'games = "coch"\nbaselines = ["random"]')
    server, address = serving(term, "ladder.toml", "--play")

    def send(row):
        file = term.write("bot.zip", coch_zip(chatty("third").replace("import helper; ", "")))
        words = ["curl", "-sS", "--noproxy", "*", "-o", "/dev/null", "-w", "%{http_code}"]
        words += ["-H", f"Authorization: Bearer {row['token']}", "-F", f"file=@{file}"]
        return subprocess.check_output([*words, f"{address}upload"], cwd=term.folder, text=True)

    def is_ranked():
        term("prune", "--older-than", 0, "--yes")
        [(version,)] = sql(term, "SELECT version FROM uploads")
        rows = sheet_of(term("grades", "ladder"))
        return any(row["version"] == version and row["rank"] for row in rows)

    wait_until(lambda: sql(term, "SELECT 1 FROM tournaments WHERE name = 'ladder'"))
    term("revoke", "late")
    assert list(map(send, tokens)) == ["202", "401"]
    wait_until(is_ranked)
    term("backup", "copy")
    assert "ladder" in term("tournaments").stdout.splitlines()[2].split(maxsplit=1)[1]
    assert server.poll() is None
    term("verify", "-", input=term("--home", "copy", "export", "ladder").stdout)
    rows = {row["owner"]: row for row in sheet_of(term("--home", "copy", "grades", "ladder"))}
    assert [(rows[ZOE]["uploaded_at"],)] == sql(term, "SELECT received_at FROM uploads")
    assert (rows[ZOE]["faults"], rows["late"]["status"]) == ("0", "nothing handed in")
