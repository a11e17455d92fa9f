"""The manual and the help name only what exists, and use the same words."""

import json
import re

import click
import pytest
from click.testing import CliRunner

from arena.cli.commands import arena as group
from arena.reports.glossary import GLOSSARY
from tests.support.classes import zipped
from tests.support.manual import ROOT, blocks, shell
from tests.support.sources import LAST_LEGAL, PLAIN

PAGES = ["README.md", "CHANGELOG.md", *sorted(f"docs/{p.name}" for p in ROOT.glob("docs/*.md"))]


def help_of(*words):
    return CliRunner().invoke(group, [*words, "--help"], terminal_width=80).stdout


@pytest.mark.parametrize("page", PAGES)
def test_each_command_and_option_exists(page):
    text = re.sub(r'"[^"\n]*"', "", (ROOT / page).read_text())  # A bot's own arguments.
    for name, rest in re.findall(r"(?:^|`)arena ([a-z]+)([^`#\n]*)", text, re.M):
        command = group.commands[name]
        known = {"--help", *(o for p in command.params for o in (*p.opts, *p.secondary_opts))}
        assert set(re.findall(r"--[a-z-]+", rest)) <= known, name + rest


def test_the_readme_and_the_help_have_the_same_glossary():
    section = (ROOT / "README.md").read_text().split("## Glossary")[1].split("\n## ")[0]
    assert dict(re.findall(r"^\| ([\w ]+) \| (.*) \|$", section, re.M)[1:]) == GLOSSARY
    printed = " ".join(help_of().split())
    assert all(f"{word} {meaning}" in printed for word, meaning in GLOSSARY.items())


def test_each_reference_fits_the_terminal():
    for name in group.list_commands(click.Context(group)):
        if group.commands[name].epilog:
            reference = help_of(name).partition("Show this message and exit.")[2]
            assert max(map(len, reference.splitlines())) <= 80, name


def words_in_reference(name):
    return set(re.findall(r"\w+", group.commands[name].epilog))


def keys_in(value):
    if isinstance(value, dict):
        return {*value, *keys_in([*value.values()])}
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


@pytest.mark.slow
def test_the_help_lists_each_key_and_column_that_is_printed(arena):
    file = 'games = ["coch"]\nbots = ["greedy"]\nbaselines = ["random", "passive"]\nboards = 12'
    arena("run", arena.write("t.toml", file))
    values = {"coch", "greedy", "random", "passive", "play", "leading", "following"}
    rows = keys_in(arena.rankings()["overall"])
    for name, *words in (
        ("rankings", "--head-to-head"),
        ("explain", "greedy", "random"),
        ("compare", "greedy", "random", "--game", "coch", "--boards", "2"),
        ("review", "greedy", "--game", "coch", "--reference", "heuristic"),
        ("audit", "--tables", "1"),
    ):
        keys = keys_in(json.loads(arena(name, *words, "--format", "json").stdout))
        listed = words_in_reference(name) | (rows if name == "explain" else set())
        assert keys - values - listed == set(), name
    for name, *words in ("rankings", "--format", "csv"), ("grades",):
        header = arena(name, *words).stdout.replace("coch", "GAME").splitlines()[0]
        assert set(re.findall(r"\w+", header)) - words_in_reference(name) == set(), name


@pytest.mark.slow
def test_the_first_example_of_a_tournament(arena):
    page = "docs/tournaments.md"
    arena.write("cup.toml", blocks(page, "toml")[0])
    arena.write("ada.py", PLAIN)
    arena.write("bo.zip", zipped({"bot.py": LAST_LEGAL}))
    arena.write("cy/bot.py", PLAIN + "# cy")
    shell(arena, blocks(page, "sh")[0])
    ranked = {row["bot"] for row in arena.rankings()["overall"]}
    assert ranked == {"ada", "bo", "cy", "random", "heuristic"}
    assert (arena.folder / "site/index.html").exists()
