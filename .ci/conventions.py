"""The rules for the source that no linter can express. `make lint` runs them.

An exception to a rule quotes the text that it allows, so it still holds when its file moves.
"""

import ast
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import click
import grimp

from arena.cli.commands import arena
from arena.games import DEFAULT_GAMES

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "arena"
COMMAND_LINE = PACKAGE / "cli"
FORMATS = PACKAGE / "tournament" / "formats"

_GAMES_WORD = re.compile(
    r"(?<![a-z])(c[oö]ch|coinche|cego|belote|pagat|cavalier|valet|joker|in_teams)", re.IGNORECASE
)
# Each may occur once. They are written as `ast.unparse` writes them.
_MAY_NAME_A_GAME = (
    # What a file with no `games` key means, and the help that says so.
    "DEFAULT_GAMES = ('coch', 'coinche', 'cego')",
    "programs that play Cöch, Coinche, Cego",
    "random and heuristic, in Cöch, Coinche and Cego",
    "Default: Cöch, Coinche and Cego",
    # Examples in messages.
    'as in: "Cöch" = 10',
    'games = ["coch"]',
    # Released formats: a key of the export, and the migration of schema 1.
    "name='cego'",
    "AND game = 'cego'",
)
_OPTION = re.compile(r"(?<![\w-])--[a-z][A-Za-z-]*")
# Whole strings: the arguments of Java and esbuild, and the start of a command that a hint quotes.
_MAY_NAME_AN_OPTION = re.compile(r"--version|.* --bundle .*|--home")
# These tell an entrant what to type at home, which is the start page's job.
_TEACHING_THE_COMMAND_LINE = ("start_home.html", "start_bots.md")
_KIND = re.compile(
    r"settings\.(?:settle|settle_rule|timed|ladder)\b|isinstance\([^)]*(?:Ladder|Settle|Timed)\b"
)
_FILLER = re.compile(r"This (module|package|holds)\b")


def games_named_outside_their_folders() -> Iterator[str]:
    unused = list(_MAY_NAME_A_GAME)
    for file in _package_files():
        if file.resolve().is_relative_to(ROOT / "docs"):  # The start page links two of its pages.
            continue
        if "schnapsen" in file.read_text().lower():
            yield f"{_place(file)}: names Schnapsen, which must work as a plug-in alone"
        if _is_a_games_own(file):
            continue
        code = _code_of(file)
        for allowed in [each for each in unused if each in code]:
            code = code.replace(allowed, "", 1)
            unused.remove(allowed)
        for word in sorted(set(_GAMES_WORD.findall(code))):
            yield f"{_place(file)}: has the word {word!r}, which belongs in its game's folder"
    for allowed in unused:
        yield f"{_place(Path(__file__).resolve())}: nothing needs the exception {allowed!r}"


def games_compared_with_names() -> Iterator[str]:
    for file in _package_files():
        if file.suffix != ".py" or _is_a_games_own(file):
            continue
        for node in ast.walk(_tree(file)):
            if isinstance(node, ast.Compare | ast.Subscript | ast.MatchValue | ast.Dict):
                for part in ast.iter_child_nodes(node):
                    if isinstance(part, ast.Constant) and part.value in DEFAULT_GAMES:
                        yield f"{_place(file, part)}: treats the game {part.value!r} specially"


def circles_at_run_time() -> Iterator[str]:
    # import-linter overlooks a package's __init__.py, and cannot excuse an annotation alone.
    graph = grimp.build_graph("arena", exclude_type_checking_imports=True, cache_dir=None)
    for module in sorted(graph.modules):
        for imported in sorted(graph.find_modules_directly_imported_by(module)):
            if way_back := graph.find_shortest_chain(imported, module):
                yield f"imports go round in a circle: {' -> '.join((module, *way_back))}"


def kinds_asked_outside_the_formats() -> Iterator[str]:
    for file in _package_files():
        if file.suffix in (".py", ".html") and not file.is_relative_to(FORMATS):
            for word in sorted(set(_KIND.findall(_code_of(file)))):
                yield f"{_place(file)}: asks for {word}, which only a format may do"


def options_named_outside_the_command_line() -> Iterator[str]:
    for file in _package_files():
        if file.is_relative_to(COMMAND_LINE) or file.name in _TEACHING_THE_COMMAND_LINE:
            continue
        if file.suffix == ".py":
            texts = [text for text in _strings(file) if not _MAY_NAME_AN_OPTION.fullmatch(text)]
        else:
            texts = [file.read_text()] if "templates" in file.relative_to(PACKAGE).parts else []
        for option in sorted(_options().intersection(_OPTION.findall("\n".join(texts)))):
            yield f"{_place(file)}: names {option}, which belongs in the command line or a hint"


def hints_that_name_unknown_options() -> Iterator[str]:
    for file in _package_files():
        for hint in _hints(_tree(file)) if file.suffix == ".py" else ():
            for option in sorted(set(_OPTION.findall(ast.unparse(hint))) - _options()):
                yield f"{_place(file, hint)}: no command has the option {option}"


def docstrings_that_open_with_filler() -> Iterator[str]:
    # Not in agents/: any edit there makes a new version, of which every open tournament warns.
    for folder in ("arena", "benchmarks", "examples", "tests", ".ci"):
        for file in sorted((ROOT / folder).rglob("*.py")):
            if {"build", "homes"}.isdisjoint(file.relative_to(ROOT).parts):
                for docstring in _docstrings(_tree(file)):
                    if filler := _FILLER.match(str(docstring.value).lstrip()):
                        yield f"{_place(file, docstring)}: opens with {filler[0]!r}"


@cache
def _package_files() -> list[Path]:
    suffixes = (".py", ".html", ".js", ".css", ".md", ".txt")
    return sorted(file for file in PACKAGE.rglob("*") if file.suffix in suffixes)


def _is_a_games_own(file: Path) -> bool:
    return any(file.is_relative_to(PACKAGE / "games" / name) for name in DEFAULT_GAMES)


@cache
def _tree(file: Path) -> ast.Module:
    return ast.parse(file.read_text())


def _docstrings(tree: ast.Module) -> list[ast.Constant]:
    """Return the strings that are statements, so the attributes' docstrings too."""
    values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Expr))
    return [value for value in values if isinstance(value, ast.Constant)]


def _hints(tree: ast.Module) -> list[ast.expr]:
    """Return what is passed as a `hint`, or returned by a function whose name starts with that."""
    hints = []
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg == "hint":
            hints.append(node.value)
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("hint_"):
            hints += [n.value for n in ast.walk(node) if isinstance(n, ast.Return) and n.value]
    return hints


def _strings(file: Path) -> list[str]:
    """Return the file's strings without its hints, or its docstrings, which no user reads."""
    tree = _tree(file)
    left_out = {*_docstrings(tree), *(part for hint in _hints(tree) for part in ast.walk(hint))}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [n.value for n in constants if isinstance(n.value, str) and n not in left_out]


def _code_of(file: Path) -> str:
    """Return a file without its Python comments and docstrings, but for a command's help."""
    if file.suffix != ".py":
        return file.read_text()
    tree = ast.parse(file.read_text())
    if not file.is_relative_to(COMMAND_LINE):
        for docstring in _docstrings(tree):
            docstring.value = ""
    return ast.unparse(tree)


@cache
def _options() -> set[str]:
    context = click.Context(arena)
    commands = (arena.get_command(context, name) for name in arena.list_commands(context))
    options = {
        name
        for command in (arena, *filter(None, commands))
        for parameter in command.params
        if isinstance(parameter, click.Option)
        for name in (*parameter.opts, *parameter.secondary_opts)
    }
    assert {"--home", "--redo", "--sandbox"} <= options, "the commands' options were not found"
    return options


def _place(file: Path, node: ast.expr | None = None) -> str:
    return f"{file.relative_to(ROOT)}:{node.lineno}" if node else str(file.relative_to(ROOT))


def main() -> None:
    problems = [
        *games_named_outside_their_folders(),
        *games_compared_with_names(),
        *circles_at_run_time(),
        *kinds_asked_outside_the_formats(),
        *options_named_outside_the_command_line(),
        *hints_that_name_unknown_options(),
        *docstrings_that_open_with_filler(),
    ]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
