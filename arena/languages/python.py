"""Python: a script, a package's module or a project's script, run by the host's own Python."""

import compileall
import glob
import json
import os
import re
import shlex
import site
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import tomli

import arena
from arena.languages import sources_of, starting_in
from arena.languages.bot_files import BotFiles, as_argument, is_auxiliary, is_lone_file
from arena.languages.entry_file import MAX_EXAMINED_FILES
from arena.languages.language import Language, Proposal, containing
from arena.languages.toolchains import Command, Installation, Tool, parts_of_prefix
from arena.records.settings import Recipe
from arena.sandbox.program import Interpreter
from arena.toml_file import MAX_DOTS, table_at

PYTHONS = ("python", "python3")
"""The commands that stand for the host's own Python."""

UNCACHED = (
    "numba compiles a function again at every table, unless it has a cache. Write "
    "@njit(cache=True), and it is compiled once, before the check."
)

_UNCACHED_FUNCTION = containing(r"^[ \t]{0,40}@(?:\w{1,20}\.)?n?jit\b(?![^:]{0,400}cache)")
_CURE = "Write `python`, and list your packages in a requirements.txt"
# These include the names of a virtual environment's Python.
_SPELLINGS = r"(?:.*[/\\])?(?:python(?:3(?:\.\d+)?)?|py)(?:\.exe)?"
# A statement at the top level that does something, or else a file that defines nothing.
_DOES_SOMETHING = containing(
    r"^(?:if __name__|for |while |with |[\w.]++\()|\A(?![\s\S]*^(?:def|class) )"
)
_INIT = "__init__.py"
_RUN_INIT = (
    f'p.__file__ = os.path.abspath("{_INIT}"); p.__package__ = p.__name__; '
    f'exec(compile(open("{_INIT}", "rb").read(), p.__file__, "exec"), vars(p))'
)
_NAMELESS = "bot_package"
_SITE = Path(__file__).with_name("python_site")
_USED_BY_THE_SDK = ("sdk", "engine", "games", "languages/python_site")
_IMPORT = re.compile(
    r"^[ \t]{0,40}(?:from +([\w.]+) +import[ (]*(\w*)|import +([\w., ]+))", re.MULTILINE
)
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
    return starting_in(entry, *_with_module(files, entry, as_script))


def _with_module(files: BotFiles, entry: Path, as_script: Recipe) -> list[Recipe]:
    """Return the ways to run a file that may belong to a package, the likeliest first."""
    if (package := _package_of(files, entry)) is None:
        return [as_script]
    if package.parts:
        module = ".".join(entry.relative_to(package.parent).with_suffix("").parts)
        variables = (("PYTHONPATH", str(package.parent)),) if package.parent.parts else ()
        # Its folder may only share the name of a module that it imports.
        return [Recipe(None, ("python", "-m", module), variables=variables), as_script]
    name = _own_name(files, _sources(files))
    module = ".".join((name or _NAMELESS, *entry.with_suffix("").parts))
    as_module = Recipe(None, _as_top_package(files, module))
    # An indented import may be one of two that are tried, and a name may be a library's.
    is_sure = re.search(r"^from +\.", files.text(entry), re.MULTILINE) or (
        name and files.has(_INIT)
    )
    return [as_module, as_script] if is_sure else [as_script, as_module]


def _package_of(files: BotFiles, entry: Path) -> Path | None:
    """Return the highest folder that the imports of a file and its package treat as a package."""
    package, members = None, [entry]
    for folder in entry.parents:
        if any(_reaches(files, file, folder) for file in members):
            inside = (file for file in _sources(files) if file.is_relative_to(folder))
            package = folder
            members = [entry, *(f for f in inside if not is_auxiliary(f.relative_to(folder)))]
    return package


def _reaches(files: BotFiles, file: Path, folder: Path) -> bool:
    """Return whether a file imports from this folder above it, by dots or by the folder's name."""
    imported = list(_imports(files, file))
    if len(file.relative_to(folder).parts) in (len(n) - len(n.lstrip(".")) for n in imported):
        return True
    if not folder.parts:
        return _own_name(files, [file]) is not None
    is_named = any(name.partition(".")[0] == folder.name for name in imported)
    return is_named and not (files.folder / file.parent / f"{folder.name}.py").exists()


def _own_name(files: BotFiles, sources: Sequence[Path]) -> str | None:
    """Return the name by which these files import those at the top. Intake drops a folder's."""
    top = {Path(file.parts[0]).stem for file in sources_of(files, PYTHON)}
    listed = files.text(file) if (file := files.at_top("requirements.txt")) else ""
    others = {*sys.stdlib_module_names, "arena", "numpy", *re.findall(r"\w+", listed.lower())}
    for name in (name for source in sources for name in _imports(files, source)):
        first, second, *_ = f"{name}.".split(".")
        is_elsewhere = first.lower() in others or (files.folder / first).is_dir()
        is_a_module = first in top and (first == second or not files.has(_INIT))
        if first and second in top and not (is_elsewhere or is_a_module):
            return first
    return None


def _as_top_package(files: BotFiles, module: str) -> Command:
    """Return the `python -m` for a module whose package is the bot's top folder."""
    name = module.partition(".")[0]
    steps = [
        "import os, runpy, sys",
        f'p = sys.modules["{name}"] = type(sys)("{name}")',
        "p.__path__ = [os.getcwd()]",
        *([_RUN_INIT] if files.has(_INIT) else []),
        f'runpy.run_module({json.dumps(module)}, None, "__main__", True)',
    ]
    return ("python", "-P", "-c", "; ".join(steps))


def _for_command(files: BotFiles, start: Proposal, usual: list[Proposal]) -> list[Proposal]:
    """Add the way to run a package's file, if the command takes it for a script or names it."""
    name, target, *arguments = (*start.recipe.run, "")[: max(2, len(start.recipe.run))]
    if name not in PYTHONS or start.recipe.folder != ".":
        return usual
    if target.endswith(".py") and files.has(target):
        ways = _with_module(files, Path(target), start.recipe)
        # A script whose imports name its package is run as its author says, if that works.
        if not re.search(r"^from +\.", files.text(Path(target)), re.MULTILINE):
            ways.sort(key=lambda way: way != start.recipe)
    elif target == "-m" and arguments and (module := _top_module(files, arguments.pop(0))):
        ways = [Recipe(None, _as_top_package(files, module)), start.recipe]
    else:
        return usual
    proposals = []
    for way in ways:
        variables = (*way.variables, *start.recipe.variables)
        recipe = way._replace(run=(*way.run, *arguments), variables=variables)
        proposals += usual if way == start.recipe else [start._replace(recipe=recipe)]
    return proposals


def _top_module(files: BotFiles, module: str) -> str | None:
    """Return what `python -m` would run, if the module's package is the bot's top folder."""
    name, *inner = module.split(".")
    is_there = any(name == Path(part).stem for file in files.own for part in file.parts)
    if is_there or not name.isidentifier():
        return None
    choices = (inner, [*inner, "__main__"])
    return next((".".join((name, *c)) for c in choices if files.has("/".join(c) + ".py")), None)


def _sources(files: BotFiles) -> list[Path]:
    return sources_of(files, PYTHON)[:MAX_EXAMINED_FILES]


def has_uncached_functions(files: BotFiles) -> bool:
    return any("numba" in files.text(f) and _UNCACHED_FUNCTION(files, f) for f in _sources(files))


def imported_modules(files: BotFiles) -> set[str]:
    """Return the top-level names that a bot's Python files import."""
    return {name.partition(".")[0] for file in _sources(files) for name in _imports(files, file)}


def _imports(files: BotFiles, file: Path) -> Iterator[str]:
    """Yield each dotted name that a file imports, with the leading dots of a relative one."""
    for source, first, plain in _IMPORT.findall(files.text(file)):
        if source:
            yield source + first if source.endswith(".") else f"{source}.{first}"
        yield from (each.split()[0] for each in plain.split(",") if each.strip())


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
        "PYTHONBREAKPOINT": "0",  # One that is left in would take the requests for its commands.
        "PYTHONPATH": str(_SITE),
        "JOBLIB_MULTIPROCESSING": "0",  # It takes locks that work as a sign that it can fork.
        **_user_base(),
    }


@cache
def compile_sdk() -> None:
    """Bring the SDK's bytecode up to date, if its folder can be written."""
    for package in _USED_BY_THE_SDK:
        if os.access(folder := Path(arena.__file__).parent / package, os.W_OK):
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
    starts_a_program=lambda files, file: file.name != _INIT and _DOES_SOMETHING(files, file),
    seems_a_program=containing(r"__main__|\bstdin\b|^run\("),
    answers_the_referee=containing(r"arena\.sdk|from arena import"),
    imports=r"^[ \t]{0,40}(?:import|from) .*",
    usual_name_suffices=True,
    project_files=("requirements.txt", "pyproject.toml", "environment.yml", "environment.yaml"),
    entry_point=_project_script,
    for_command=_for_command,
    notes=lambda files, *_: [UNCACHED] if has_uncached_functions(files) else [],
    needless_steps=(
        r"(?:source|\.) \S*/activate$|conda activate |deactivate$|python3? -m venv "
        r"|(?:python3? -m )?pip3? install |(?:poetry|pipenv) install\b|uv (?:sync|venv|pip)\b"
    ),
    wrappers=(("poetry", "run"), ("pipenv", "run"), ("uv", "run")),
    search_paths=("PYTHONPATH",),
    variables=_variables,
    readable=(glob.escape(str(_SITE)),),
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
        (
            r"_posixshmem|multiprocessing/(?:heap|popen_\w+)\.py",
            "it starts another process or shares memory with one, which the sandbox forbids. Use "
            "threads, as multiprocessing.pool.ThreadPool and concurrent.futures.ThreadPoolExecutor "
            "do, with ordinary variables.",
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
