"""An option is named only by the command line, or in an error's hint."""

import ast
import logging
import pickle
import re
from pathlib import Path

import click
import pytest

import arena
from arena.cli.commands import arena as group
from arena.cli.terminal import HintFormatter
from arena.errors import BotNameError, CheckError, InputError, with_hint
from arena.store.home import Home
from arena.submission.redaction import for_entrant
from arena.text import about

PACKAGE = Path(arena.__file__).parent
OPTIONS = {
    name
    for command in (group, *group.commands.values())
    for parameter in command.params
    if isinstance(parameter, click.Option)
    for name in (*parameter.opts, *parameter.secondary_opts)
}
# These are Java's and esbuild's.
OF_OTHER_PROGRAMS = {("languages/java.py", "--version"), ("languages/javascript.py", "--format")}
# These tell an entrant what to type at home, which is the start page's job.
TEACHING_THE_COMMAND_LINE = {
    PACKAGE / "web/pages/templates" / name for name in ("start_home.html", "start_bots.md")
}


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][A-Za-z-]*", text))


def hints_in(nodes):
    return [node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "hint"]


def strings_in(file):
    """Return the file's strings, without hints, or the docstrings, which no user reads."""
    nodes = list(ast.walk(ast.parse(file.read_text())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    docstrings |= {part for hint in hints_in(nodes) for part in ast.walk(hint)}
    constants = (node for node in nodes if isinstance(node, ast.Constant))
    return [n.value for n in constants if isinstance(n.value, str) and n not in docstrings]


def test_no_string_outside_the_command_line_names_an_option():
    assert {"--home", "--redo", "--sandbox"} <= OPTIONS
    texts = {file: strings_in(file) for file in PACKAGE.rglob("*.py")}
    templates = set(PACKAGE.glob("web/pages/templates/*"))
    texts |= {file: [file.read_text()] for file in templates - TEACHING_THE_COMMAND_LINE}
    named = {
        (file.relative_to(PACKAGE).as_posix(), option)
        for file, strings in texts.items()
        if not file.is_relative_to(PACKAGE / "cli")
        for option in options_in("\n".join(strings)) & OPTIONS
    }
    assert named <= {*OF_OTHER_PROGRAMS, ("store/home.py", "--home")}  # For hints' commands.


def test_each_hint_names_options_that_exist():
    nodes = (
        node for file in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(file.read_text()))
    )
    assert {"--home"} < options_in(" ".join(map(ast.unparse, hints_in(nodes)))) <= OPTIONS


def test_a_hint_survives_a_new_subject_another_process_and_a_logger():
    with pytest.raises(InputError) as caught, about("mine"):
        raise InputError("it is reserved.", hint="Choose another with --name.")
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error) == "mine: it is reserved."
    record = logging.makeLogRecord({"msg": "%s", "args": (error,)})
    told = "mine: it is reserved. Choose another with --name."
    assert with_hint(error) == HintFormatter().format(record) == told


def test_an_entrant_is_told_no_option_and_no_command_for_the_host(tmp_path):
    taken = BotNameError("it is taken.", hint="Or give --owner 'Ana'.")
    assert "give --owner 'Ana'" in with_hint(taken)
    assert for_entrant(taken, Home(tmp_path)) == "it is taken. Choose another name."
    failed = CheckError("it crashed.", hint="\n  If you trust its code:\n    ./bot < lines")
    assert with_hint(failed).endswith("its code:\n    ./bot < lines")
    assert for_entrant(failed, Home(tmp_path)) == "it crashed."
