import re

from arena.store.home import Home
from tests.upkeep.term import CUP, sql


def listed(arena):
    lines = arena("tournaments").stdout.split("\n\n")[0].splitlines()[2:]
    return {name: rest for name, *rest in (re.split(r"\s{2,}", line.strip()) for line in lines)}


def kilobytes(text):
    number, unit = text.split()
    return float(number.replace(",", "")) * {"kB": 1, "MB": 1024}[unit]


def test_each_tournament_has_its_state_bots_and_matches(term):
    assert listed(term)["cup"][:3] == ["finished", "3", "7"]
    sql(term, "DELETE FROM matches WHERE id = (SELECT max(id) FROM matches)")
    assert listed(term)["cup"][:3] == ["unfinished", "3", "6 of 7"]
    with Home(term.home).sole_run("cup"):
        assert listed(term)["cup"][0] == "running"
    for command in (["freeze"], ["publish"], ["close", "--force"]):
        term(*command, "cup")
    term("freeze", term.write("final.toml", CUP))
    assert {name: row[0] for name, row in listed(term).items()} == {
        "cup": "closed, frozen, published",
        "final": "not run yet, frozen",
    }
    sql(term, "UPDATE tournaments SET settings = x'00'")
    assert listed(term)["cup"][0] == "damaged"


def test_the_sizes_are_those_on_the_disk(term):
    total = re.search(r"The home takes (.*?):", term("tournaments").stdout)[1]
    on_disk = sum(path.stat().st_size for path in term.home.rglob("*") if path.is_file()) / 1024
    assert on_disk * 0.9 < kilobytes(total) < on_disk * 1.1
    before = kilobytes(listed(term)["cup"][3])
    assert on_disk / 3 < before < on_disk
    term("prune", "--older-than", 0, "--yes")
    assert kilobytes(listed(term)["cup"][3]) < before / 4


def test_a_missing_home_has_none_and_is_not_made(arena):
    assert "no tournament yet" in arena("tournaments").stderr
    assert not arena.home.exists()
