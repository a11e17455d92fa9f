"""This module gives the command for Python: a script, a package's module, or a project's script."""

import re
from pathlib import Path

from arena.bots.packages.need_files import NeedFiles, table_at
from arena.bots.recognition.files import BotFiles, as_argument
from arena.bots.recognition.proposal import Proposal
from arena.bots.variants import is_lone_file
from arena.errors import InputError
from arena.records.settings import Recipe


def python_recipe(files: BotFiles, entry: Path) -> Recipe:
    if package := _package_of(files, entry):
        module = ".".join(entry.relative_to(package.parent).with_suffix("").parts)
        variables = (("PYTHONPATH", str(package.parent)),) if package.parent.parts else ()
        return Recipe(None, ("python", "-m", module), variables=variables)
    # With nothing beside it to import, a file called random.py must not hide the real module.
    alone = ("-P",) if is_lone_file(files.folder) else ()
    return Recipe(None, ("python", *alone, as_argument(entry)))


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


def script_proposal(files: BotFiles) -> Proposal | None:
    """Return the proposal that calls the function behind a pyproject.toml's only script."""
    file = files.at_top("pyproject.toml")
    try:
        project = NeedFiles(files.folder).toml(str(file)) if file else {}
    except InputError:
        return None  # Reading its needs reports that.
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
