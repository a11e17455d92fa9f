"""The list of commands, each loaded only when it is called, and the report of their failures."""

import errno
import logging
from collections import UserDict
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from arena.cli.terminal import HintFormatter, complain, warn
from arena.errors import INTERRUPTED, ArenaError
from arena.reports.glossary import GLOSSARY
from arena.text import printable

# Under each heading: a command's name, its module in arena.cli, and its line in the help.
_COMMANDS = {
    "Start here": [
        ("submit", "authors.submit", "Check bots, and enter those that pass."),
        ("run", "tournaments.run", "Play a tournament, and print its rankings."),
        ("rankings", "tournaments.rankings", "Print the rankings for each game, and overall."),
    ],
    "For a bot's author": [
        ("new", "authors.new", "Write a starter bot."),
        ("check", "authors.submit", "Check a bot without entering it."),
        ("compare", "authors.compare", "Find out which of two bots is better."),
        ("review", "authors.review", "Find where a bot gives points away."),
        ("explain", "tournaments.rankings", "Say why one bot is ranked above another."),
        ("boards", "authors.boards", "Find boards to replay."),
        ("replay", "authors.replay", "Show a board, move by move."),
        ("debug", "authors.debug", "Run a bot in the debugger at one decision."),
        ("logs", "authors.boards", "Print a bot's faults and stderr."),
        ("play", "authors.play", "Play a board yourself."),
        ("games", "authors.games", "List the installed games, or print the rules of one."),
    ],
    "For a tournament's organiser": [
        ("bots", "tournaments.bots", "List the bots, or the versions of one."),
        ("withdraw", "tournaments.bots", "Take a bot out of later runs."),
        ("audit", "tournaments.audit", "Look for bots that use hidden cards, or collude."),
        ("report", "contests.site", "Write the results as a static site."),
        ("close", "contests.ending", "End a tournament for good, so that others can check it."),
        ("export", "tournaments.records", "Print every board as JSON lines."),
        ("verify", "tournaments.records", "Check every move and score in an export."),
    ],
    "For a contest or a course": [
        ("import", "contests.class_import", "Enter a whole class, with a bot for each team."),
        ("serve", "contests.site", "Serve the live site, and take uploads."),
        ("invite", "contests.invitations", "Print a token that lets an owner upload."),
        ("revoke", "contests.owners", "Stop an owner's token from working."),
        ("rename", "contests.owners", "Give a team and its bot another name."),
        ("extend", "contests.rulings", "Extend one owner's deadline."),
        ("freeze", "contests.ending", "Stop new bots and versions from entering a tournament."),
        ("disqualify", "contests.rulings", "Take a bot out of all rankings."),
        ("publish", "contests.rulings", "Add a tournament, such as a final, to the live site."),
        ("grades", "contests.grading", "Print the marks as CSV, or fill in a gradebook."),
        ("feedback", "contests.feedback", "Write a page for each team, on its mark and its play."),
        ("sources", "contests.sources", "Write each owner's source for a plagiarism checker."),
    ],
    "For the host": [
        ("doctor", "upkeep.doctor", "Show which protections and toolchains work here."),
        ("tournaments", "upkeep.home", "List the tournaments, with their state and size."),
        ("prune", "upkeep.home", "Remove old logs, unneeded builds and refused uploads."),
        ("backup", "upkeep.home", "Copy the home, even while it is in use."),
    ],
}
_MODULES = {name: module for rows in _COMMANDS.values() for name, module, _ in rows}
_EXIT_STATUSES = {
    "0": "Done.",
    "1": "A bot, an export or a game failed its check, a record is damaged, or the host failed.",
    "2": "Bad input.",
    str(INTERRUPTED): "Interrupted.",
}


class _LoadedWhenCalled(UserDict[str, Any]):
    """The commands by name, given the module of each."""

    def __getitem__(self, name: str) -> click.Command:
        defined = vars(import_module(f"arena.cli.{self.data[name]}")).values()
        return next(c for c in defined if isinstance(c, click.Command) and c.name == name)


class _Group(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for heading, rows in _COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, _, summary in rows])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, terms in ("Glossary", GLOSSARY), ("Exit status", _EXIT_STATUSES):
            with formatter.section(heading):
                formatter.write_dl([*terms.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except ArenaError as error:
            complain(error)
            ctx.exit(error.exit_code)
        except KeyboardInterrupt as interruption:
            click.echo(f"\nInterrupted. {interruption}".rstrip(), err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            raise  # As in `arena export | head`. Click ends quietly.
        except OSError as error:
            place = f": {printable(str(error.filename))}" if error.filename else ""
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                complain(f"the disk is full{place}. Free some space and run the command again.")
            else:
                complain(f"{error.strerror or error}{place}.")
            ctx.exit(2 if error.errno == errno.ENAMETOOLONG else 1)


@click.group(
    cls=_Group,
    commands=_LoadedWhenCalled(_MODULES),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--home",
    type=click.Path(path_type=Path),
    default=".arena",
    envvar="ARENA_HOME",
    help="The folder for the database, bots and logs. Default: $ARENA_HOME, or .arena here.",
)
@click.version_option(package_name="trick-arena")
@click.pass_context
def arena(context: click.Context, home: Path) -> None:
    """Tournaments for programs that play Cöch, Coinche, Cego and other trick games.

    \b
      arena submit mybot.py
      arena run
      arena rankings

    If you have no bot yet, begin with `arena new mybot`. To choose the games, bots and limits, give
    `run` a tournament file. `arena COMMAND --help` has the details of each command.
    """
    from arena.games.registry import installed  # `arena --help` needs neither.
    from arena.store.home import Home

    context.obj = Home(home)
    # These layers go on past damage or wait for a lock, and say so through their loggers.
    warnings = logging.StreamHandler()
    warnings.setFormatter(HintFormatter("Warning: %(message)s"))
    for layer in ("arena.bots", "arena.store"):
        logging.getLogger(layer).handlers = [warnings]
    for _, problem in installed().problems:
        warn(problem)
