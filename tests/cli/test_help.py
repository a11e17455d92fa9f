"""The list of commands, which loads none of them."""

import subprocess
import sys
from importlib import import_module
from pkgutil import walk_packages

import click
from click.testing import CliRunner

import arena.cli
from arena.cli.commands import arena as group


def test_the_help_loads_no_command():
    script = "from arena.cli import main\ntry: main()\nfinally: import sys; print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script, "--help"], text=True)
    loaded = {name for name in printed.splitlines()[-1].split() if name.startswith("arena.")}
    needed = "cli cli.commands cli.terminal errors reports reports.glossary text"
    assert loaded == {f"arena.{name}" for name in needed.split()}


def test_the_help_has_every_command_on_one_line_and_the_main_three_first():
    modules = (each.name for each in walk_packages(arena.cli.__path__, "arena.cli."))
    values = (value for name in modules for value in vars(import_module(name)).values())
    defined = {each.name for each in values if type(each) is click.Command}
    lines = CliRunner().invoke(group, ["--help"], terminal_width=78).stdout.splitlines()
    lines = lines[lines.index("Start here:") : lines.index("Glossary:")]
    listed = [line.split()[0] for line in lines if line[:1] == " "]
    assert listed[:3] == ["submit", "run", "rankings"]
    assert sorted(listed) == sorted(defined)
    assert [group.commands[name].name for name in listed] == listed


def test_a_mistyped_command_gets_a_suggestion():
    assert "Did you mean 'run'?" in CliRunner().invoke(group, ["rnu"]).stderr
