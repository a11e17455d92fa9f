"""Fills the templates. All that goes into an HTML one is escaped."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import jinja2

from arena.games import GAMES
from arena.text import counted, printable
from arena.web.pages import addresses

STATIC_FOLDER = Path(__file__).with_name("static")
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)


class Masthead(NamedTuple):
    """What the top of every page shows."""

    tournament: str | None
    games: tuple[str, ...]
    is_live: bool


def moment(when: str | datetime) -> str:
    when = datetime.fromisoformat(when) if isinstance(when, str) else when
    return f"{when.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.2f} ms"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=jinja2.select_autoescape(disabled_extensions=["txt"], default=True),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(GAMES=GAMES, CONTENT_POLICY=CONTENT_POLICY, addresses=addresses)
_TEMPLATES.filters.update(
    counted=counted, printable=printable, moment=moment, duration=_duration, number=format
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(template: str, address: str, masthead: Masthead, /, **context: object) -> str:
    """Links are relative to the page's `address`, so the site works wherever it is put."""
    root = "../" * address.count("/")
    return _TEMPLATES.get_template(template).render(root=root, masthead=masthead, **context)
