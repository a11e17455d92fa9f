"""This module decides which of the packages that a bot lists are of use to one of its recipes."""

from pathlib import Path

from msgspec.structs import replace

from arena.bots.packages.needs import Needs
from arena.languages.bot_files import start_of_file
from arena.languages.language import Proposal
from arena.languages.toolchains import shell_line


def wanted_packages(snapshot: Path, folder: Path, needs: Needs, proposal: Proposal) -> Needs:
    """Return the needs of the project in a folder, without those of a script that does not play."""
    recipe = proposal.recipe
    scripts = (snapshot / file for file in (*proposal.uses, Path(recipe.folder, *recipe.run[:1])))
    starts = (_start_of(script) for script in scripts if script.is_file())
    commands = " ".join((shell_line(recipe.build or ""), *recipe.run[:1], *starts)).lower()
    if needs.python and not any(sign in commands for sign in ("python", ".py")):
        needs = _without(needs, "requirements.txt and pyproject.toml", "it runs no Python")
        needs = replace(needs, python=())
    if needs.npm and not any(sign in commands for sign in ("node", "npm", "npx", ".js", ".mjs")):
        needs = replace(_without(needs, "package.json", "it does not run Node"), npm=())
    if needs.npm and (snapshot / folder / "node_modules").is_dir():
        needs = replace(_without(needs, "package.json", "it brings its node_modules"), npm=())
    return needs.with_npm(dict(proposal.npm_tools))


def _without(needs: Needs, files: str, reason: str) -> Needs:
    warning = f"No package is installed from {files}, since {reason}."
    return replace(needs, warnings=(*needs.warnings, warning))


def _start_of(script: Path) -> str:
    """Return the text of a file that may name an interpreter: a script or a Makefile."""
    text = start_of_file(script)
    return text if text.startswith("#!") or "make" in script.name.lower() else ""
