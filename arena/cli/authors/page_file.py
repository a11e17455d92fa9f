"""The options --html and --open, which `replay` and `review` share."""

import tempfile
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from arena.cli.terminal import note, warn
from arena.errors import InputError
from arena.text import printable, quoted

_Command = TypeVar("_Command", bound=Callable[..., None])


def page_options(help: str) -> Callable[[_Command], _Command]:
    file = click.Path(path_type=Path, dir_okay=False)
    html = click.option("--html", type=file, callback=_writable, metavar="FILE", help=help)
    opens = click.option("--open", "opens", is_flag=True, help="Show that page in a browser.")
    return lambda command: html(opens(command))


def _writable(context: click.Context, option: click.Parameter, file: Path | None) -> Path | None:
    """Refuse a file before the work that is to fill it."""
    if file and not file.parent.is_dir():
        raise InputError(f"--html: there is no folder {quoted(str(file.parent))}.")
    if file and file.is_file():
        from arena.web.pages.lone_page import OPENING

        with file.open("rb") as earlier:
            if earlier.read(len(OPENING)) not in (OPENING.encode(), b""):
                raise InputError(
                    f"--html: {quoted(str(file))} exists, and is not a page from Trick Arena. Name "
                    "another file."
                )
    return file


def write_page(page: str, file: Path | None, opens: bool) -> None:
    """Write a page to the file, or else to a temporary folder that only this user can read."""
    file = file or Path(tempfile.mkdtemp(prefix="arena-")) / "page.html"
    file.write_text(page, encoding="utf-8", errors="backslashreplace")
    note(f"Wrote {printable(str(file))}.")
    if opens and not webbrowser.open(file.absolute().as_uri()):
        warn("no browser was found here. Open that file yourself.")
