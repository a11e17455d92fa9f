"""The audit that `run` and `close` make unasked, and what the organiser is shown."""

import json

import pytest

from tests.support.sources import LAST_LEGAL, PLAIN, bot

pytestmark = pytest.mark.slow

DICE = bot(start="import random", act="reply(message, random.choice(message['legal'])); continue")
CUP = 'games = "coch"\nboards = 10'
# A run that is long enough for an audit would make a slow test.
HALF_FOR_AUDIT = "import arena.cli.tournaments.run as run; run._SHARE_FOR_AUDIT = 0.5"


def enter(arena, *owners):
    for name, source, owner in zip("ab", (DICE, LAST_LEGAL), owners, strict=True):
        arena("submit", arena.write(f"{name}.py", source), "--owner", owner)
    return arena.write("cup.toml", CUP)


def stored(arena):
    report = json.loads(arena("audit", "--seconds", 0, "--format", "json").stdout)
    return {each["bot"]: each["verdict"] for each in report["bots"]}


def test_a_run_among_owners_ends_with_an_audit(arena, sandbox):
    done = arena.patched(HALF_FOR_AUDIT, "run", enter(arena, "ann", "bea"), "--for", "20s")
    assert "Auditing 2 bots" in done.stderr
    assert stored(arena) == {"a": "varies", "b": "repeats"}


def test_a_practice_run_has_no_audit(arena, sandbox):
    done = arena.patched(HALF_FOR_AUDIT, "run", enter(arena, "ann", "Ann"), "--for", "5s")
    said = done.stderr + arena("rankings").stderr + arena("close", "cup", "--force").stderr
    assert "udit" not in said
    assert stored(arena) == {"a": "unaudited", "b": "unaudited"}


def test_bots_are_named_until_they_are_audited_and_close_finishes_that(arena, sandbox):
    gap = "not audited: a, b. To finish the audit: arena audit cup"
    assert gap in arena("run", enter(arena, "ann", "bea")).stderr
    assert gap in arena("rankings").stderr
    assert gap in arena("grades").stderr
    arena("audit", "--bot", "b")
    assert "not audited: a. " in arena("rankings").stderr

    arena("submit", arena.write("b.py", PLAIN), "--owner", "bea")
    assert gap in arena("run", "cup.toml").stderr
    assert "The audit found nothing." in arena("close", "cup").stderr
    assert "udit" not in arena("rankings").stderr


def test_close_can_leave_the_audit_for_later(arena, sandbox):
    arena("run", enter(arena, "ann", "bea"))
    assert "not audited: a, b" in arena("close", "cup", "--seconds", 0).stderr
    table = arena("rankings").stdout
    told = arena("audit").stdout
    assert "at most" in told
    assert (arena("rankings").stdout, stored(arena)) == (table, {"a": "varies", "b": "repeats"})


def test_a_count_of_tables_does_not_finish_an_audit(arena, sandbox):
    arena("run", arena.write(enter(arena, "ann", "bea"), CUP + "\nrounds = 2"))
    arena("audit", "--tables", 1)
    assert "audited only in part: a, b" in arena("rankings").stderr


@pytest.mark.parametrize("seconds", ["-1", "nan", "inf", "soon"])
def test_a_time_that_makes_no_sense_is_refused(arena, seconds):
    assert "--seconds" in arena.refusal("audit", "--seconds", seconds)
