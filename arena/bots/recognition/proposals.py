"""This module lists the ways in which a bot might be meant to be built and started."""

import os
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from arena.bots.basic_recipe import basic_recipe
from arena.bots.languages import LANGUAGES, Command, advice_on, shell_line
from arena.bots.manifest import FILE_NAME, read_commands, read_manifest
from arena.bots.recognition import node
from arena.bots.recognition.entry_file import entry_files, starts_a_program
from arena.bots.recognition.files import BotFiles, as_argument, language_of
from arena.bots.recognition.makefile import make_project
from arena.bots.recognition.project_folder import project_folder
from arena.bots.recognition.projects import compiled_projects
from arena.bots.recognition.proposal import Proposal, refuse_ambiguity, run_line
from arena.bots.recognition.python import script_proposal
from arena.bots.recognition.sources import source_proposals
from arena.bots.recognition.starts import start_of
from arena.errors import InputError
from arena.records.settings import Recipe
from arena.text import listed

_MADE_INTO_A_PROGRAM = ("C", "C++", "Rust", "Go")


def proposals_for(snapshot: Path) -> list[Proposal]:
    """Return them with the likeliest first. They include the basic recipe, if there is one."""
    folder = project_folder(snapshot)
    found: list[Proposal] = []
    try:
        for proposal in _proposals(BotFiles(snapshot / folder)):
            moved = _moved(proposal, folder)
            if moved.recipe not in (each.recipe for each in found):
                found.append(moved)
    except InputError as error:
        found.append(Proposal(Recipe(None, ()), "its files and bot.toml", obstacle=error))
    with suppress(InputError):
        basic = basic_recipe(snapshot)
        if basic not in (each.recipe for each in found):
            found.append(Proposal(basic, "a plain program, going by its files' names"))
    if not found:
        raise _without_code(BotFiles(snapshot))
    if len(found) == 1 and found[0].obstacle:
        raise found[0].obstacle
    return found


def _without_code(files: BotFiles) -> InputError:
    cure = f'For any other program, add a {FILE_NAME} with a line such as: run = "./bot"'
    cure = next(filter(None, (advice_on(file.name) for file in files.all)), cure)
    names = listed(list(map(str, files.all)))
    return InputError(f"it holds no file ending in {', '.join(LANGUAGES)}, only {names}. {cure}")


def _proposals(files: BotFiles) -> Iterator[Proposal]:
    read_manifest(files.folder)
    build, run = read_commands(files.folder)
    start, notes, warnings = start_of(files, run)
    if build is not None:
        found: Iterable[Proposal] = [_built_by(build, files, start)]
    elif start and run:
        found = _with_start(files, start)
    elif start and (usual := _passed_over(files, start)):
        warning = (
            f"{usual} plays, as its name says, and not what {start.recognised} starts. For that, "
            f"put this in a {FILE_NAME}: {run_line(start.recipe.run)}"
        )
        own = (each._replace(warnings=(warning,)) for each in _without_start(files))
        found = chain(own, _with_start(files, start))
    else:  # A script that was only found may be meant for something else.
        found = chain(_with_start(files, start) if start else (), _without_start(files))
    for each in found:
        yield each._replace(notes=(*notes, *each.notes), warnings=(*warnings, *each.warnings))


def _passed_over(files: BotFiles, start: Proposal) -> Path | None:
    """Return a bot.py that a script does not start. It has always been the one that plays."""
    usual = files.at_top("bot.py", "main.py")
    if usual is None or entry_files(files) != [usual]:
        return None
    return None if any(Path(word).stem == usual.stem for word in start.recipe.run) else usual


def _with_start(files: BotFiles, start: Proposal) -> Iterator[Proposal]:
    """Yield the builds that could come before a command that the author has given."""
    recipe, name = start.recipe, start.recipe.run[0]
    path = Path(os.path.normpath(Path(recipe.folder, name)))
    is_made = "/" in name and not path.is_absolute() and not language_of(path)
    is_made = is_made and not (files.has(str(path)) and files.text(path).startswith("#!"))
    if recipe.build:
        yield start
    elif name in node.RUNNERS:
        yield from node.node_proposals(files, start)
    elif recipe.folder == "." and language_of(path) and files.has(name):
        yield from (_with_arguments(each, start) for each in source_proposals(files, path))
    elif is_made:
        yield from _making(files, start, path)
    else:
        if name == "java" and not any(file.suffix in (".class", ".jar") for file in files.all):
            for entry in entry_files(files, "Java"):
                if entry.stem in (word.rpartition(".")[2] for word in recipe.run):
                    yield from source_proposals(files, entry)
        yield from _with_and_without_make(files, start)


def _making(files: BotFiles, start: Proposal, program: Path) -> Iterator[Proposal]:
    """Yield the ways to come by the compiled program that a command names."""
    for project in filter(None, (*compiled_projects(files), make_project(files))):
        yield _after(project, start)._replace(runs_what_is_made=True)
    if not files.has(str(program)):
        entries = entry_files(files, *_MADE_INTO_A_PROGRAM)
        named = [file for file in files.sources(*_MADE_INTO_A_PROGRAM) if file.stem == program.name]
        for entry in named or entries[: len(entries) == 1]:
            yield from (_with_arguments(each, start) for each in source_proposals(files, entry))
    yield start


def _with_and_without_make(files: BotFiles, script: Proposal) -> list[Proposal]:
    """Return a script's proposals. With nothing to compile, a Makefile mostly trains or cleans."""
    if (make := make_project(files)) is None:
        return [script]
    made = _after(make, script)
    return [made, script] if files.sources(*_MADE_INTO_A_PROGRAM) else [script, made]


def _after(project: Proposal, start: Proposal) -> Proposal:
    recipe = start.recipe._replace(build=project.recipe.build)
    recognised = f"{project.recognised}, and {start.recognised}"
    return Proposal(recipe, recognised, (*start.uses, *project.uses))


def _with_arguments(proposal: Proposal, start: Proposal) -> Proposal:
    run = (*proposal.recipe.run, *start.recipe.run[1:])
    variables = (*proposal.recipe.variables, *start.recipe.variables)
    recipe = proposal.recipe._replace(run=run, variables=variables)
    return proposal._replace(recipe=recipe, uses=(*start.uses, *proposal.uses))


def _without_start(files: BotFiles) -> Iterator[Proposal]:
    entries = entry_files(files)
    if _needs_linking(entries):
        yield from filter(None, (*compiled_projects(files), make_project(files)))
    for each in _of_sources(files, entries):
        yield from [each] if each.recipe.build else _with_and_without_make(files, each)


def _needs_linking(entries: list[Path]) -> bool:
    return not entries or any(language_of(file) in _MADE_INTO_A_PROGRAM for file in entries)


def _of_sources(files: BotFiles, entries: list[Path]) -> list[Proposal]:
    is_clear = len(entries) == 1 and starts_a_program(files, entries[0])
    if not is_clear and (script := script_proposal(files)):
        return [script]
    if len(entries) > 1:
        refuse_ambiguity(entries, _command_for(files, entries[0]))
    return [proposal for entry in entries for proposal in source_proposals(files, entry)]


def _command_for(files: BotFiles, entry: Path) -> Command:
    """Return the `run` that chooses this file."""
    recipe = next(source_proposals(files, entry)).recipe
    return (as_argument(entry),) if recipe.build or recipe.variables else recipe.run


def _built_by(build: Command | str, files: BotFiles, start: Proposal | None) -> Proposal:
    """Return the proposal for a bot whose bot.toml gives the build."""
    if start:
        proposal = start
    elif _needs_linking(entries := entry_files(files)):
        proposal = Proposal(Recipe(None, ("./bot",)), "the build in bot.toml", (), True)
    else:
        proposal = _of_sources(files, entries)[0]
    tools = node.tools_for(files, shell_line(build))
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
