"""Nothing in arena/ outside a game's folder names that game, its cards or its contracts."""

import ast
import re
from pathlib import Path

import arena
from arena.games import DEFAULT_GAMES

PACKAGE = Path(arena.__file__).parent
FILES = [
    file
    for file in PACKAGE.rglob("*")
    if file.suffix in (".py", ".html", ".js", ".css", ".md", ".txt")
    and file.resolve().parent.name != "docs"  # The start page links two pages of the manual.
]
OWN_WORDS = re.compile(
    r"(?<![a-z])(c[oö]ch|coinche|cego|belote|pagat|cavalier|valet|joker|in_teams)", re.IGNORECASE
)
ALLOWED = {
    # What a file with no `games` key means, and the help that says so.
    "games/__init__.py": set(DEFAULT_GAMES),
    "cli/commands.py": {"cöch", "coinche", "cego"},
    "cli/authors/new.py": {"cöch", "coinche", "cego"},
    "cli/tournaments/run.py": {"cöch", "coinche", "cego"},
    "toml_file.py": {"coch", "cöch"},  # Examples in a message.
    # Released formats: a key of the export, and the migration of schema 1.
    "records/match.py": {"cego"},
    "store/schema.py": {"cego"},
}


def code_of(file):
    """Return a file without its Python comments and docstrings, but for a command's help."""
    if file.suffix != ".py":
        return file.read_text()
    tree = ast.parse(file.read_text())
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = node.value.value if "cli" in file.parts else ""
    return ast.unparse(tree)


def test_no_file_names_schnapsen():
    assert len(FILES) > 200
    assert [file for file in FILES if "schnapsen" in file.read_text().lower()] == []


def test_no_code_outside_a_games_folder_names_it():
    folders = [PACKAGE / "games" / name for name in DEFAULT_GAMES]
    named = {
        file.relative_to(PACKAGE).as_posix(): {word.lower() for word in words}
        for file in FILES
        if file.parent not in folders and not file.is_relative_to(PACKAGE / "bundled/agents")
        if (words := OWN_WORDS.findall(code_of(file)))
    }
    assert named == ALLOWED


def test_no_code_compares_a_game_with_a_name():
    for file in FILES:
        if file.suffix == ".py" and not file.is_relative_to(PACKAGE / "bundled/agents"):
            for node in ast.walk(ast.parse(file.read_text())):
                if isinstance(node, ast.Compare | ast.Subscript | ast.MatchValue | ast.Dict):
                    parts = (part for part in ast.iter_child_nodes(node))
                    texts = {part.value for part in parts if isinstance(part, ast.Constant)}
                    is_own = file.parent.name in DEFAULT_GAMES
                    assert is_own or not texts & {*DEFAULT_GAMES}, f"{file}:{node.lineno}"
