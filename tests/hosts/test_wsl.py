"""A home on a file system that loses Landlock's rules."""

from tests.support.sources import PLAIN


def test_no_bot_is_charged_where_it_could_not_read_its_own_files(arena, simulate):
    simulate("wsl")
    arena.environment["WINDOWS_DRIVE"] = str(arena.home)
    arena.write("cup.toml", 'games = "coch"\nboards = 1\nbots = ["passive", "random"]')
    for command in (["run", "cup.toml"], ["submit", arena.write("mine.py", PLAIN)], ["doctor"]):
        told = arena(*command, status=1).stderr
        assert "as /mnt/c does under WSL2" in told
        assert "Name another home with --home." in told
    assert arena.stored_matches() == 0

    arena("--home", "elsewhere", "run", "cup.toml")
    assert '"faults":[{' not in arena("--home", "elsewhere", "export").stdout
