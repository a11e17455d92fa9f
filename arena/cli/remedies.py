"""This module words the remedies that lower layers pass as data, since they name no option."""

import logging
import os
import shlex
from pathlib import Path

from arena.errors import Advice, ArenaError, FreezeAfresh, Remedy, RunByHand, SubmitAs
from arena.store.home import Home
from arena.text import printable, quoted

SENTENCES = {
    Remedy.OTHER_HOME: "Name another home with --home.",
    Remedy.COPY_OF_HOME: "Or copy the home, and name the copy with --home.",
    Remedy.OTHER_NAME: "Choose another with --name.",
    Remedy.SUBMIT_ALONE: "Submit this one alone, with --name.",
    Remedy.SANDBOX_OFF: "Only if you trust their code, add --sandbox off.",
    Remedy.FEWER_WORKERS: "It may help to use fewer --workers.",
    Remedy.RESTART: "Add --restart to set the results aside and start afresh.",
    Remedy.RESTART_FOR_NEW_VERSION: "With --restart, the new one plays.",
    Remedy.RESTART_IF_NO_COPY: "If there is none, run its file with --restart.",
    Remedy.NO_REDO: "Leave out --redo.",
    Remedy.OTHER_BOT_TO_REDO: "Give --redo one of the tournament's bots.",
    Remedy.OTHER_REPORT_FOLDER: "Name another folder with --out.",
    Remedy.OTHER_ADDRESS: "Choose another --host or --port.",
}


def command_line(home: Home, *words: str) -> str:
    """Return a command for the user to type next, in the same home."""
    is_usual = home.path == Path(os.environ.get("ARENA_HOME") or ".arena").resolve()
    return printable(
        shlex.join(["arena", *(() if is_usual else ("--home", str(home.path))), *words])
    )


def with_remedy(message: str | Advice | ArenaError) -> str:
    """Return the message, followed by the sentence for its remedy if it has one."""
    if isinstance(message, str):
        return message
    text, remedy = message.advice if isinstance(message, ArenaError) else message
    if isinstance(remedy, RunByHand):
        return (
            f"{text}\n  To send it the same lines outside the sandbox, if you trust its code:\n"
            f"    {printable(remedy.command)}"
        )
    if isinstance(remedy, FreezeAfresh):
        freeze = command_line(Home(Path(remedy.home)), "freeze", remedy.file)
        return (
            f"{text} Change the file back, or freeze it afresh, which also takes the latest of "
            f"each bot that it gives no version:\n  {freeze} --undo\n  {freeze} --latest"
        )
    if isinstance(remedy, SubmitAs):
        step = f"give --owner {quoted(remedy.owner)}" if remedy.owner else "leave out --owner"
        return (
            f"{text} Choose another with --name; or, if this is a new version of that bot, {step}."
        )
    return text if remedy is None else f"{text} {SENTENCES[remedy]}"


class RemedyFormatter(logging.Formatter):
    """This formatter adds the remedy of each error among a log record's arguments."""

    def format(self, record: logging.LogRecord) -> str:
        if isinstance(record.args, tuple):
            record.args = tuple(
                with_remedy(each) if isinstance(each, ArenaError) else each for each in record.args
            )
        return super().format(record)
