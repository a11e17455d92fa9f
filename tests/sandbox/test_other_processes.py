"""A bot cannot see another process in /proc, where the host allows a mount namespace."""

import errno
import subprocess

import pytest

from arena.sandbox import host
from tests.support.command import private_mounts
from tests.support.sources import bot

# Each opens a descriptor for each of its ranks, and looks among the next ids for its partner's.
SPELLS_ITS_HAND = bot(
    act="""
    if message["id"] == 1:
        for card in message["hand"]:
            os.dup2(0, 100 + int(card[:-1]))
    if message["id"] == 2:
        say([
            rank
            for pid in range(os.getpid() - 500, os.getpid() + 500)
            if pid != os.getpid() and os.path.lexists(f"/proc/{pid}/fd/177")
            if not os.path.lexists(f"/proc/{pid}/fd/176")  # As it would in another test's process.
            for rank in range(1, 11)
            if os.path.lexists(f"/proc/{pid}/fd/{100 + rank}")
        ])
    """,
    start="os.dup2(0, 177)",
)


@pytest.fixture
def namespaces(tmp_path, sandbox):
    if not host.can_mount_read_only(str(tmp_path)):
        pytest.skip("this host allows no mount namespace")


@pytest.mark.usefixtures("each_start")
def test_partners_cannot_spell_out_their_hands_with_descriptors(referee, namespaces, monkeypatch):
    def overheard():
        (table,) = referee.tables(SPELLS_ITS_HAND, ((0, 1, 0, 1),))
        assert table.faults == []
        return table.log.strip(), table.boards[0].deals[0].hands[2]

    assert overheard()[0] == "[]"
    monkeypatch.setattr(host, "can_mount_read_only", lambda workspace: False)
    heard, hand = overheard()
    assert heard == str(sorted({int(card[:-1]) for card in hand}))


@pytest.mark.needs("unshare")
def test_a_second_mount_of_proc_is_covered_too(arena, namespaces):
    second = arena.folder / "a chroot"
    second.mkdir()
    mounting = 'mount --rbind /proc "$0" && exec "$@"'
    prefix = [*private_mounts(second), "sh", "-c", mounting, second]
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        arena.write("x.py", bot(start=f"say(os.path.exists('{second}/{other.pid}'))"))
        arena.write("t.toml", 'games = "coch"\nboards = 1\nbots = ["x.py", "passive"]')
        for sandbox, sees in (("on", False), ("off", True)):
            arena("run", "t.toml", "--restart", "--sandbox", sandbox, prefix=prefix)
            assert arena("logs", "x").stdout.count(f"| {sees}") == 4


def forbid_namespaces():
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.EPERM), "unshare")
    rules.load()


def test_the_doctor_says_so_where_proc_is_open(arena):
    no_toolchains = "from arena.checks import self_tests; self_tests._samples = dict"
    report = arena.patched(no_toolchains, "doctor", preexec_fn=forbid_namespaces).stdout
    assert "missing  sees no other process in /proc: not protected" in report
