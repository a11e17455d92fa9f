"""The ways in which a bot might be meant to be built and started, read from its files.

Nothing is run here. What is particular to a language is in `arena.languages`.
"""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from arena.bots.intake import PROJECT_FILES, advice_on
from arena.bots.makefiles import cmake_project, make_project, run_target
from arena.bots.manifest import FILE_NAME, read_commands, read_manifest, refuse_ambiguity
from arena.errors import InputError
from arena.languages import (
    known_tools,
    language_of,
    language_of_source,
    language_run_by,
    languages,
    languages_by_suffix,
    sources_of,
)
from arena.languages.bot_files import BotFiles, as_argument
from arena.languages.entry_file import entry_files, starts_a_program
from arena.languages.javascript import npm_tools_for
from arena.languages.language import Proposal
from arena.languages.start_script import one_command
from arena.languages.toolchains import Command, is_in_system, shell_line
from arena.records.settings import Recipe
from arena.text import listed, quoted

_NATIVE = tuple(language for language in languages() if language.is_native)
_USUAL_SCRIPTS = ("run.sh", "start.sh", "bot.sh", "play.sh", "run", "start")
_SHELL = r"(?:.*/)?(?:ba|da|z)?sh"
_BUILDS_AND_RUNS = "|".join(("make run", *filter(None, (each.launchers for each in languages()))))
_GIVEN = f"the command in {FILE_NAME}"
_CURE = f'Make sure that the right program plays, or name it in a {FILE_NAME}: run = "COMMAND"'


class _Start(NamedTuple):
    proposal: Proposal | None
    """The author's command, with a build only if a start script has one."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def proposals_for(snapshot: Path) -> list[Proposal]:
    """Return at least one proposal, with the likeliest first."""
    folder = project_folder(snapshot)
    found: dict[Recipe, Proposal] = {}
    try:
        for proposal in _proposals(BotFiles(snapshot / folder)):
            moved = _moved(proposal, folder)
            found.setdefault(moved.recipe, moved)
    except InputError:
        if not found:  # Otherwise it only rules out a less likely way.
            raise
    if not found:
        raise _without_code(BotFiles(snapshot))
    return list(found.values())


def project_folder(snapshot: Path) -> Path:
    """Return the first folder with a project's file on the way down to the program, or the top."""
    files = BotFiles(snapshot)
    folders = [file.parent for file in files.own if file.name.lower() in PROJECT_FILES]
    if not folders or not folders[0].parts:
        return Path()
    entries = entry_files(files)
    holding = (each for each in folders if all(file.is_relative_to(each) for file in entries))
    return next(holding, Path())


def _without_code(files: BotFiles) -> InputError:
    cure = f'For any other program, add a {FILE_NAME} with a line such as: run = "./bot"'
    cure = next(filter(None, (advice_on(file.name) for file in files.all)), cure)
    names = listed(list(map(str, files.all)))
    suffixes = ", ".join(languages_by_suffix())
    return InputError(f"it holds no file ending in {suffixes}, only {names}. {cure}")


def _proposals(files: BotFiles) -> Iterator[Proposal]:
    read_manifest(files.folder)
    build, run = read_commands(files.folder)
    start, notes, warnings = _start_of(files, run)
    if build is not None:
        found: Iterable[Proposal] = [_built_by(build, files, start)]
    elif start and run:
        found = _with_start(files, start)
    else:  # A script that was only found may be meant for something else.
        found = chain(_with_start(files, start) if start else (), _without_start(files))
    for each in found:
        yield each._replace(notes=(*notes, *each.notes), warnings=(*warnings, *each.warnings))


def _with_start(files: BotFiles, start: Proposal) -> Iterator[Proposal]:
    """Yield the builds that could come before a command that the author has given."""
    recipe, name = start.recipe, start.recipe.run[0]
    path = Path(os.path.normpath(Path(recipe.folder, name)))
    is_made = "/" in name and not path.is_absolute() and not language_of(path)
    is_made = is_made and not (files.has(str(path)) and files.text(path).startswith("#!"))
    if recipe.build:
        yield start
    elif recipe.folder == "." and language_of(path) and files.has(name):
        yield from (_with_arguments(each, start) for each in _source_proposals(files, path))
    elif is_made:
        yield from _making(files, start, path)
    else:
        found = _with_and_without_make(files, start)
        for language in languages():
            found = list(language.for_command(files, start, found))
        yield from found


def _making(files: BotFiles, start: Proposal, program: Path) -> Iterator[Proposal]:
    """Yield the ways to come by the compiled program that a command names."""
    for project in _own_builds(files):
        yield _after(project, start)._replace(runs_what_is_made=True)
    if not files.has(str(program)):
        entries = entry_files(files, *_NATIVE)
        named = [file for file in sources_of(files, *_NATIVE) if file.stem == program.name]
        for entry in named or entries[: len(entries) == 1]:
            yield from (_with_arguments(each, start) for each in _source_proposals(files, entry))
    yield start


def _with_and_without_make(files: BotFiles, script: Proposal) -> list[Proposal]:
    """Return a script's proposals. With nothing to compile, a Makefile mostly trains or cleans."""
    if (make := make_project(files)) is None:
        return [script]
    made = _after(make, script)
    return [made, script] if sources_of(files, *_NATIVE) else [script, made]


def _after(project: Proposal, start: Proposal) -> Proposal:
    recipe = start.recipe._replace(build=project.recipe.build)
    recognised = f"{project.recognised}, and {start.recognised}"
    uses = (*start.uses, *project.uses)
    return Proposal(recipe, recognised, uses, runs_a_makefile=project.runs_a_makefile)


def _with_arguments(proposal: Proposal, start: Proposal) -> Proposal:
    run = (*proposal.recipe.run, *start.recipe.run[1:])
    variables = (*proposal.recipe.variables, *start.recipe.variables)
    recipe = proposal.recipe._replace(run=run, variables=variables)
    return proposal._replace(recipe=recipe, uses=(*start.uses, *proposal.uses))


def _without_start(files: BotFiles) -> Iterator[Proposal]:
    entries = entry_files(files)
    if _needs_linking(entries):
        yield from _own_builds(files)
    for each in _of_sources(files, entries):
        yield from [each] if each.recipe.build else _with_and_without_make(files, each)


def _needs_linking(entries: list[Path]) -> bool:
    return not entries or any(language_of(file) in _NATIVE for file in entries)


def _own_builds(files: BotFiles) -> Iterator[Proposal]:
    """Yield a proposal for each project file that builds a native program."""
    builds = (*(language.project_build for language in languages()), cmake_project, make_project)
    return filter(None, (build(files) for build in builds))


def _source_proposals(files: BotFiles, entry: Path) -> list[Proposal]:
    return list(language_of_source(entry).proposals(files, entry))


def _of_sources(files: BotFiles, entries: list[Path]) -> list[Proposal]:
    is_clear = len(entries) == 1 and starts_a_program(files, entries[0])
    stated = filter(None, (language.entry_point(files) for language in languages()))
    if not is_clear and (entry_point := next(stated, None)):
        return [entry_point]
    if len(entries) > 1:
        refuse_ambiguity(entries, _command_for(files, entries[0]))
    return [proposal for entry in entries for proposal in _source_proposals(files, entry)]


def _command_for(files: BotFiles, entry: Path) -> Command:
    """Return the `run` that chooses this file."""
    recipe = _source_proposals(files, entry)[0].recipe
    is_plain = not (recipe.build or recipe.variables or "-c" in recipe.run)
    return recipe.run if is_plain else (as_argument(entry),)


def _built_by(build: Command | str, files: BotFiles, start: Proposal | None) -> Proposal:
    """Return the proposal for a bot whose bot.toml gives the build."""
    if start:
        proposal = start
    elif _needs_linking(entries := entry_files(files)):
        proposal = Proposal(
            Recipe(None, ("./bot",)), "the build in bot.toml", runs_what_is_made=True
        )
    else:
        proposal = _of_sources(files, entries)[0]
    tools = npm_tools_for(files, shell_line(build))
    return proposal._replace(recipe=proposal.recipe._replace(build=build), npm_tools=tools)


def _moved(proposal: Proposal, folder: Path) -> Proposal:
    """Return the proposal for a project that lies in this folder of the snapshot."""
    if not folder.parts:
        return proposal
    recipe = proposal.recipe
    build = recipe.build and f"cd {shlex.quote(as_argument(folder))} && {shell_line(recipe.build)}"
    return proposal._replace(
        recipe=recipe._replace(build=build, folder=os.path.normpath(folder / recipe.folder)),
        recognised=f"{proposal.recognised}, in the folder {folder}",
        uses=tuple(folder / file for file in proposal.uses),
    )


def _start_of(files: BotFiles, run: Command | None) -> _Start:
    """Return the command behind `run`, a start script, a project file or a Makefile."""
    found, notes, warnings = None, [], []
    if run:
        found = _reduced(files, run) or Proposal(Recipe(None, run), _GIVEN)
    elif script := files.at_top(*_USUAL_SCRIPTS):
        found = _reduced(files, (as_argument(script),))
        if found is None:
            warnings.append(f"{script} is not used: it does more than start one program. {_CURE}")
    if found and re.fullmatch(_BUILDS_AND_RUNS, " ".join(found.recipe.run[:2])):
        command = quoted(" ".join(found.recipe.run))
        notes.append(f"{command} would start a second process, so its program is run directly.")
        found = None
    if found is None:
        stated = filter(None, (language.project_start(files) for language in languages()))
        found = next(stated, None) or _in_makefile(files)
        problems = filter(None, (language.start_problem(files) for language in languages()))
        warnings += (f"{problem} {_CURE}" for problem in problems)
    if found:
        name, *arguments = found.recipe.run
        language = language_run_by(name)
        if language and language.runtime and name not in known_tools() and not is_in_system(name):
            notes.append(f"{quoted(name)} stands for this host's {language.title}.")
            run = (language.runtime.name, *arguments)
            found = found._replace(recipe=found.recipe._replace(run=run))
    return _Start(found, tuple(notes), tuple(warnings))


def _in_makefile(files: BotFiles) -> Proposal | None:
    project = make_project(files)
    recipe = project and run_target(files, Path(project.uses[0]))
    if not project or not recipe:
        return None
    name = recipe.run[0]
    if "/" not in name and not language_run_by(name):
        return None  # It runs a tool, such as `arena`.
    return Proposal(recipe._replace(build=None), "the Makefile's target `run`", project.uses)


def _reduced(files: BotFiles, run: Command) -> Proposal | None:
    is_given_to_a_shell = len(run) > 1 and re.fullmatch(_SHELL, run[0]) is not None
    name, *arguments = run[is_given_to_a_shell:]
    if is_given_to_a_shell and name == "-c" and len(arguments) == 1:
        recipe = one_command(arguments[0], Path())
        return recipe and Proposal(recipe, _GIVEN)
    if not files.has(name):
        return None
    script, text = Path(name), files.text(Path(name))
    names_a_shell = re.match(rf"#! ?(?:\S*env )?{_SHELL}\b", text[:100])
    if not (is_given_to_a_shell or names_a_shell or script.suffix.lower() == ".sh"):
        return None
    recipe = one_command(text, script.parent, arguments)
    return recipe and Proposal(recipe, f"the start script {script}", (script,))
