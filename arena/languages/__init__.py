"""The languages that bots are written in, one module each.

To add one, write a module whose `LANGUAGES` holds its `Language`, name it in `MODULES`, and put a
starter in `agents/starters/`. `rust.py` is a short example.
"""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path, PurePath

from arena.languages.bot_files import MAX_READ_BYTES, BotFiles
from arena.languages.language import Language, Proposal
from arena.languages.toolchains import Installation, Tool
from arena.records.settings import Recipe

MODULES = ("python", "javascript", "c", "java", "rust", "go")


@cache
def languages() -> tuple[Language, ...]:
    modules = (import_module(f"{__name__}.{name}") for name in MODULES)
    return tuple(language for module in modules for language in module.LANGUAGES)


@cache
def languages_by_suffix() -> dict[str, Language]:
    return {suffix: language for language in languages() for suffix in language.suffixes}


def language_of(file: PurePath) -> Language | None:
    language = languages_by_suffix().get(file.suffix.lower())
    return None if language and file.name.endswith(language.declarations) else language


def language_run_by(command: str) -> Language | None:
    """Return the language whose runtime a command's first word names, in any spelling."""
    for language in languages():
        if (runtime := language.runtime) and re.fullmatch(
            runtime.spellings or re.escape(runtime.name), command
        ):
            return language
    return None


def language_of_source(file: PurePath) -> Language:
    """Return the language of a file that is known to have one."""
    language = language_of(file)
    assert language
    return language


def sources_of(files: BotFiles, *wanted: Language) -> list[Path]:
    """Return a bot's own files in these languages, or in any, the least deep first."""
    return [file for file in files.own if language_of(file) in (wanted or languages())]


def starting_in(entry: Path, *recipes: Recipe) -> list[Proposal]:
    """Return a proposal for each distinct recipe that makes a program of this source file."""
    recognised = f"{language_of_source(entry).title}, starting in {entry}"
    return [Proposal(recipe, recognised, (entry,)) for recipe in dict.fromkeys(recipes)]


def fit_to_host(file: Path) -> None:
    """Rewrite a file in a build's folder, if it asks for a newer toolchain than the host has."""
    if (fit := fitting_of(file)) and file.is_file() and file.stat().st_size <= MAX_READ_BYTES:
        text = file.read_bytes().decode(errors="surrogateescape")
        file.write_bytes(fit(text).encode(errors="surrogateescape"))


def fitting_of(file: PurePath) -> Callable[[str], str] | None:
    fittings = (each for language in languages() for each in language.fitted.items())
    return next((fit for end, fit in fittings if file.as_posix().endswith(f"/{end}")), None)


@cache
def known_tools() -> dict[str, Tool]:
    """Return every language's tools by name.

    Only these are ever granted a folder outside the system's: a bot.toml cannot ask for more.
    """
    tools = (tool for each in languages() for tool in (*each.essential_tools, *each.other_tools))
    return {tool.name: tool for tool in tools}


@cache
def find_tool(name: str) -> Installation | None:
    """Return where this host has one of the known tools."""
    return known_tools()[name].find(name)


def missing_tool(language: Language) -> Tool | None:
    """Return a tool that even a bot of one file needs and that this host lacks, if there is one."""
    return next((tool for tool in language.essential_tools if find_tool(tool.name) is None), None)


def installed_tools() -> list[Installation]:
    return list(dict.fromkeys(filter(None, map(find_tool, known_tools()))))
