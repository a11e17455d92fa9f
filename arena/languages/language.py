"""The `Language` record, which holds all that the rest of the program knows of a language."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from msgspec import Struct

from arena.languages.bot_files import BotFiles
from arena.languages.toolchains import Command, Tool
from arena.records.settings import Recipe

Sign = Callable[[BotFiles, Path], bool]
"""A question about one of a bot's source files."""
Hint = tuple[str, str]
"""A pattern to search for in a program's output, and what to tell the author if it is found."""
NpmTools = tuple[tuple[str, str], ...]
"""The npm packages that a build needs, each with a range of versions."""


class Proposal(NamedTuple):
    """One way in which a bot might be built and started."""

    recipe: Recipe
    recognised: str
    """The kind of entry, as in `a CMake project`."""
    uses: tuple[PurePath, ...] = ()
    """The files that decided the recipe."""
    runs_what_is_made: bool = False
    """Whether only the build shows which program to run. The recipe may say what to look for."""
    runs_a_makefile: bool = False
    """Whether the build is a Makefile's default target, which may change the bot's data."""
    npm_tools: NpmTools = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def containing(pattern: str) -> Sign:
    """Return the sign that a file's text holds this pattern, in which `^` starts any line."""
    return lambda files, file: re.search(pattern, files.text(file), re.MULTILINE) is not None


class Language(Struct, frozen=True, kw_only=True, eq=False):
    """How bots in one language are recognised, built, run, self-tested and advised.

    Only the first four fields are required.
    """

    name: str
    """The word that users type, and its starter's folder."""
    title: str
    suffixes: tuple[str, ...]
    proposals: Callable[[BotFiles, Path], Iterable[Proposal]]
    """The ways to make a program of a source file and those that go with it, the best first."""
    starter: str = ""
    """The name of its starter's one file."""
    comment: str = "#"
    """What begins a comment, for the line in which a starter names its games."""
    sample: str = ""
    """A program that prints `ok`, which `doctor` builds and runs under the starter's name."""
    compiler: Tool | None = None
    """The tool that compiles a bot's files together."""
    runtime: Tool | None = None
    """The tool that runs a bot, unless the bot is a native program."""
    other_tools: tuple[Tool, ...] = ()
    required_stems: Mapping[str, Callable[[Path], str | None]] = {}
    """By suffix, for files that cannot be renamed freely, the name that a file's code requires."""

    # How to tell which source file starts a bot.
    starts_a_program: Sign = lambda *_: True
    seems_a_program: Sign | None = None
    """Whether its author may expect it to run. By default, any compiled file that starts one."""
    answers_the_referee: Sign = lambda *_: False
    """Whether it does so in another way than by spelling out "ready"."""
    is_built_from_others: Sign = lambda *_: False
    imports: str = ""
    """A pattern for the lines by which a file uses others, if they are not compiled together."""
    usual_name_suffices: bool = False
    """Whether a file with a name such as `bot` is the bot, even if it starts nothing."""
    declarations: tuple[str, ...] = ()
    """The endings of files that have one of the language's suffixes, and hold no program."""

    # What the language's own project files say about building and starting a bot.
    project_files: tuple[str, ...] = ()
    """The names that mark a project's top folder, in lower case."""
    build_tools: Mapping[str, str] = {}
    """The tool that reads each kind of build file, by the file's name in lower case."""
    project_build: Callable[[BotFiles], Proposal | None] = lambda _: None
    """The project's own build, if that makes a native program."""
    project_start: Callable[[BotFiles], Proposal | None] = lambda _: None
    """The command that the project gives for starting."""
    start_problem: Callable[[BotFiles], str | None] = lambda _: None
    """The reason that such a command cannot be used."""
    entry_point: Callable[[BotFiles], Proposal | None] = lambda _: None
    """What to run if no source file clearly starts the bot."""
    for_command: Callable[[BotFiles, Proposal, list[Proposal]], Iterable[Proposal]] = (
        lambda _files, _start, usual: usual
    )
    """The ways to build for an author's command, given those that would otherwise be tried."""
    notes: Callable[[BotFiles, Proposal, Sequence[str]], Iterable[str]] = lambda *_: ()
    """Sentences on what a proposal leaves out, given the files that it does not use."""
    fitted: Mapping[str, Callable[[str], str]] = {}
    """By the end of a file's path, what makes its text acceptable to an older toolchain."""
    project_samples: Mapping[str, Mapping[str, str]] = {}
    """The files of projects that print `ok`, by the title under which `doctor` tries each."""

    # The language's commands as they appear in start scripts. Each pattern matches a start.
    compiling_steps: str = ""
    """A pattern for the steps that become the build."""
    needless_steps: str = ""
    """A pattern for the steps that only prepare what the host provides."""
    launchers: str = ""
    """A pattern for the commands that would start the bot as a second process."""
    wrappers: tuple[Command, ...] = ()
    """The words that may come before a command, and can be dropped."""
    search_paths: tuple[str, ...] = ()
    """The variables that a script may add to, and that start empty."""

    # What programs are given in the sandbox. A command does not show which languages it will use,
    # so every bot and build gets the variables, functions and paths of them all.
    variables: Callable[[int], Mapping[str, str]] = lambda _: {}
    """A bot's variables, given the megabytes that its heap may take."""
    readable: tuple[str, ...] = ()
    """Glob patterns for what bots and builds may read, beyond the system's and the tools' files."""
    build_variables: Mapping[str, str] = {}
    build_readable: tuple[str, ...] = ()
    build_functions: Mapping[str, str] = {}
    """The bodies of shell functions that stand in for commands in a build, by name."""
    interpreters: Mapping[str, Command] = {}
    """The words that start a file which a command names outright, by its suffix."""

    # Advice for an author whose bot fails. The first hint that matches is given.
    build_hints: tuple[Hint, ...] = ()
    crash_hints: tuple[Hint, ...] = ()
    """Hints whose text completes "Likely cause: "."""
    import_hints: tuple[Hint, ...] = ()
    """Hints whose pattern captures the name of a module that is missing."""

    @property
    def essential_tools(self) -> tuple[Tool, ...]:
        """The tools that even a bot of one file needs."""
        return tuple(filter(None, (self.compiler, self.runtime)))

    @property
    def is_native(self) -> bool:
        return self.compiler is not None and self.runtime is None
