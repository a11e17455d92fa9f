"""This module lists the commands, and reports their failures."""

import errno
import logging
from pathlib import Path

import click

from arena.cli import (
    INTERRUPTED,
    audit,
    boards,
    bot_list,
    bots,
    class_import,
    compare,
    decisions,
    doctor,
    ending,
    explain,
    games,
    grading,
    invitations,
    logs,
    new,
    play,
    replay,
    results,
    review,
    run,
    upkeep,
    web,
)
from arena.cli.common import complain, warn
from arena.cli.remedies import RemedyFormatter
from arena.errors import ArenaError
from arena.games.registry import installed
from arena.store.home import Home
from arena.text import printable


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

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


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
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
    """
    context.obj = Home(home)
    # These layers go on past damage or wait for a lock, and say so through their loggers.
    warnings = logging.StreamHandler()
    warnings.setFormatter(RemedyFormatter("Warning: %(message)s"))
    for layer in ("arena.bots", "arena.store"):
        logging.getLogger(layer).handlers = [warnings]
    for _, problem in installed().problems:
        warn(problem)


for _command in (
    *(new.new, bots.submit, class_import.import_class, run.run, results.rankings),
    explain.explain,
    *(bots.check, bot_list.bots, games.games, bots.withdraw, doctor.doctor),
    *(boards.boards, replay.replay, logs.logs, play.play, compare.compare, review.review),
    *(results.export, ending.close, results.verify, audit.audit),
    *(web.report, web.serve, invitations.invite, invitations.revoke),
    *(ending.freeze, decisions.disqualify, decisions.extend, decisions.publish),
    *(grading.grades, grading.sources, upkeep.tournaments, upkeep.prune, upkeep.backup),
):
    arena.add_command(_command)
