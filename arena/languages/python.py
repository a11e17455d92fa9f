"""Python: a script, a package's module or a project's script, run by the host's own Python."""

import compileall
import os
import re
import shlex
import site
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import tomli

import arena
from arena.languages import starting_in
from arena.languages.bot_files import BotFiles, as_argument, is_lone_file
from arena.languages.language import Language, Proposal, containing
from arena.languages.toolchains import Command, Installation, Tool, parts_of_prefix
from arena.records.settings import Recipe
from arena.sandbox.program import Interpreter
from arena.toml_file import MAX_DOTS, table_at

PYTHONS = ("python", "python3")
"""The commands that stand for the host's own Python."""

_CURE = "Write `python`, and list your packages in a requirements.txt"
# These include the names of a virtual environment's Python.
_SPELLINGS = r"(?:.*[/\\])?(?:python(?:3(?:\.\d+)?)?|py)(?:\.exe)?"
# A statement at the top level that does something, or else a file that defines nothing.
_DOES_SOMETHING = containing(
    r"^(?:if __name__|for |while |with |[\w.]++\()|\A(?![\s\S]*^(?:def|class) )"
)
_USED_BY_THE_SDK = ("sdk", "engine", "games")
# The tag makes another Python build afresh. A file that does not compile is left as it is.
_COMPILE = f"""# {sys.implementation.cache_tag}
import compileall, py_compile
compileall.compile_dir(".", quiet=2, invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH)
"""
# Importing the SDK claims a bot's stdout, so each bot that wants it must do that itself.
_PRELOAD = """import sys, arena.games, arena.sdk
[arena.games.GAMES[game] for game in arena.games.DEFAULT_GAMES]
[sys.modules.pop(name) for name in [*sys.modules] if name.startswith("arena.sdk")]
del arena.sdk"""


def _proposals(files: BotFiles, entry: Path) -> list[Proposal]:
    # With nothing beside it to import, a file called random.py must not hide the real module.
    alone = ("-P",) if is_lone_file(files.folder) else ()
    as_script = Recipe(None, ("python", *alone, as_argument(entry)))
    if not (package := _package_of(files, entry)):
        return starting_in(entry, as_script)
    module = ".".join(entry.relative_to(package.parent).with_suffix("").parts)
    variables = (("PYTHONPATH", str(package.parent)),) if package.parent.parts else ()
    as_module = Recipe(None, ("python", "-m", module), variables=variables)
    # Its folder may only share the name of a module that it imports.
    return starting_in(entry, as_module, as_script)


def _package_of(files: BotFiles, entry: Path) -> Path | None:
    """Return the folder above a file that its imports treat as a package, if there is one."""
    imported = re.findall(
        r"^[ \t]{0,40}(?:from|import) +(\.+|\w+)", files.text(entry), re.MULTILINE
    )
    folders = entry.parents[:-1]
    for level, folder in reversed(list(enumerate(folders, start=1))):
        is_named = folder.name in imported and not files.has(f"{entry.parent}/{folder.name}.py")
        if is_named or "." * level in imported:
            return folder
    return None


def _project_script(files: BotFiles) -> Proposal | None:
    """Return the proposal that calls the function behind a pyproject.toml's only script."""
    file = files.at_top("pyproject.toml")
    project = {}
    if file and files.text(file).count(".") <= MAX_DOTS:
        with suppress(ValueError, RecursionError):  # Reading its needs reports that.
            project = tomli.loads(files.text(file))
    scripts = table_at(project, "project", "scripts") | table_at(
        project, "tool", "poetry", "scripts"
    )
    targets = [re.fullmatch(r"([\w.]+):(\w+)", str(target)) for target in scripts.values()]
    if not file or len(targets) != 1 or not targets[0]:
        return None
    module, function = targets[0].groups()
    run = ("python", "-c", f"from {module} import {function}; {function}()")
    variables = (("PYTHONPATH", "src"),) if (files.folder / "src").is_dir() else ()
    return Proposal(Recipe(None, run, variables=variables), f"the script in {file}", (file,))


def _find(_name: str) -> Installation:
    prefixes = dict.fromkeys((sys.prefix, sys.base_prefix))
    parts = [part for prefix in prefixes for part in parts_of_prefix(Path(prefix))]
    return Installation(
        sys.executable, (*parts, *_user_packages(), str(Path(arena.__file__).parent))
    )


def _user_packages() -> list[str]:
    """Return the folders of `pip install --user`, which a bot with another HOME would not find."""
    folder = site.getusersitepackages()
    return [folder] if site.ENABLE_USER_SITE and Path(folder).is_dir() else []


def _user_base() -> dict[str, str]:
    return {"PYTHONUSERBASE": site.getuserbase()} if _user_packages() else {}


def _variables(_heap_mb: int) -> dict[str, str]:
    return {
        "PYTHONHASHSEED": "0",  # The order of a set of cards would otherwise vary between runs.
        "PYTHONDONTWRITEBYTECODE": "1",
        **_user_base(),
    }


@cache
def compile_sdk() -> None:
    """Bring the SDK's bytecode up to date, if its folder can be written."""
    for package in _USED_BY_THE_SDK:
        if os.access(folder := Path(arena.__file__).with_name(package), os.W_OK):
            compileall.compile_dir(folder, quiet=2)


def interpreter_to_keep_warm(environment: Mapping[str, str]) -> Interpreter:
    return Interpreter(sys.executable, _PRELOAD, tuple({**environment, **_variables(0)}.items()))


def bytecode_build(folder: Path) -> Command | None:
    """Return the build that compiles a bot's modules, or None if it is a single file.

    A confined bot cannot save its bytecode, so each of its processes would compile them again.
    """
    return ("python", "-I", "-c", _COMPILE) if len([*folder.rglob("*.py")]) > 1 else None


PYTHON = Language(
    name="python",
    title="Python",
    suffixes=(".py",),
    proposals=_proposals,
    starter="bot.py",
    sample='print("ok")',
    runtime=Tool("python", _CURE, _find, spellings=_SPELLINGS),
    other_tools=(Tool("python3", _CURE, _find),),
    starts_a_program=lambda files, file: (
        file.name != "__init__.py" and _DOES_SOMETHING(files, file)
    ),
    seems_a_program=containing(r"__main__|\bstdin\b|^run\("),
    answers_the_referee=containing(r"arena\.sdk|from arena import"),
    imports=r"^[ \t]{0,40}(?:import|from) .*",
    usual_name_suffices=True,
    project_files=("requirements.txt", "pyproject.toml"),
    entry_point=_project_script,
    needless_steps=(
        r"(?:source|\.) \S*/activate$|conda activate |deactivate$|python3? -m venv "
        r"|(?:python3? -m )?pip3? install |(?:poetry|pipenv) install\b|uv (?:sync|venv|pip)\b"
    ),
    wrappers=(("poetry", "run"), ("pipenv", "run"), ("uv", "run")),
    search_paths=("PYTHONPATH",),
    variables=_variables,
    # With no network, pip would only wait and try again.
    build_variables={"PIP_NO_INDEX": "1", **_user_base()},
    build_functions=dict.fromkeys(PYTHONS, f'{shlex.quote(sys.executable)} "$@";'),
    interpreters={".py": ("python",)},
    crash_hints=(
        (
            "relative import",
            "it is a package, run as a script. Submit the folder that holds the package, with a "
            'bot.toml beside it that says: run = "python -m PACKAGE.MODULE"',
        ),
    ),
    import_hints=(
        (
            r"No module named '([\w.]+)'",
            "List its package in a requirements.txt beside the bot, by the name that pip installs, "
            "which may be another: scikit-learn for sklearn. If the module is your own, submit the "
            "folder that holds it and the bot.",
        ),
    ),
)
LANGUAGES = (PYTHON,)
