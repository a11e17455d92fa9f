"""A format that exists only here is played, resumed, rated and verified."""

import json

from click.testing import CliRunner

from arena.cli.commands import arena as command
from arena.tournament.formats import NAMED
from arena.tournament.formats.staged import Staged


class KingOfTheHill(Staged):
    """Each bot in turn challenges the winner so far."""

    def draw_round(self, number):
        bots = self.tournament.bots_in("coch")
        self.king = self.king if number else bots[0]
        return [self.fixture("coch", number, [self.king, bot]) for bot in bots[number + 1 :][:1]]

    def learn(self, result):
        lead = sum(board[t.seating.index(0)] for t in result.tables for board in t.scores)
        self.king = result.fixture.bots[lead < 0]


def test_a_new_format_needs_no_edit_to_the_package(arena, monkeypatch):
    monkeypatch.setitem(NAMED, "king", KingOfTheHill)
    file = arena.folder / "hill.toml"
    bots = ["greedy", "heuristic", "passive", "random"]
    file.write_text(f'format = "king"\nseed = 1\ngames = "coch"\nboards = 30\nbots = {bots}')

    def printed(*words, status=0, **options):
        done = CliRunner().invoke(command, ["--home", str(arena.home), *words], **options)
        assert done.exit_code == status, done.output
        return done

    def interrupt(self):
        if self.round == 1:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(KingOfTheHill, "meanwhile", interrupt)
        printed("run", str(file), status=130)
    assert "(1 already stored)" in printed("run", str(file)).stderr
    assert "no match is missing" in printed("run", str(file)).stderr

    export, rankings = printed("export").stdout, printed("rankings", "--format", "csv").stdout
    header, *boards = map(json.loads, export.splitlines())
    assert [set(match["bots"]) - {"heuristic"} for match in header["matches"]] == [
        {bot} for bot in ("greedy", "passive", "random")
    ]
    assert rankings.splitlines()[1].startswith("coch,1,")
    assert printed("verify", "-", "--format", "csv", input=export).stdout == rankings

    gone = header["matches"].pop(1)["id"]
    forged = "\n".join(json.dumps(line) for line in [header, *boards] if line.get("match") != gone)
    assert "round 1 lacks the match" in printed("verify", "-", input=forged, status=1).stderr
