from arena.checks.self_tests import guard_findings
from arena.sandbox import confine


def test_the_doctor_notices_a_sandbox_that_does_nothing(referee, monkeypatch):
    monkeypatch.setattr(confine, "_ConfinedChild", lambda launch, _: confine._Child(launch))
    failed = {
        each.subject for each in guard_findings(referee.bot_store.sandbox_config) if each.problem
    }
    assert failed >= {
        "reads nothing in the home",
        "writes nothing outside scratch",
        "takes no lock",
        "opens no TCP connection",
        "starts no process",
        "shares no memory",
        "signals no other process",
        "sees no other process in /proc",
    }
