"""The templates and their filters. All that goes into an HTML template is escaped."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from arena.contest.terms import (
    MAX_NOTE,
    MAX_TRIALS_PER_HOUR,
    MAX_UPLOAD_MB,
    MAX_UPLOADS_PER_HOUR,
    TRIAL_SECONDS,
)
from arena.games import DEFAULT_GAMES, GAMES
from arena.records.games import GameInfo
from arena.records.settings import Settings
from arena.reports.bracket import how_decided
from arena.reports.columns import marks_of, range_of, rating_of
from arena.store.results import Results
from arena.store.rulings import Terms
from arena.text import counted, printable
from arena.tournament.deadline import time_in_words
from arena.web.pages import addresses

STATIC_FOLDER = Path(__file__).with_name("static")
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)
REPLAY_STYLES = ("replay.css", "replay-phone.css")
REPLAY_SCRIPTS = tuple(
    f"replay-{name}.js"
    for name in ("board", "address", "table", "sheet", "captions", "timeline", "controls", "keys")
)


class Masthead(NamedTuple):
    """What the top of every page shows."""

    tournament: str | None
    games: Mapping[str, GameInfo]
    is_live: bool
    has_results: bool = True
    is_closed: bool = False
    terms: Terms = Terms()
    folder: str = ""
    """The folder of the tournament's pages, below the site's root."""
    served: str | None = None
    published: tuple[str, ...] = ()
    """The tournaments that the site shows beside the one that it serves."""
    has_bracket: bool = False

    @property
    def is_served(self) -> bool:
        return self.is_live and self.tournament not in self.published

    @property
    def is_past_deadline(self) -> bool:
        return self.terms.deadline is not None and self.terms.deadline < datetime.now(UTC)

    @classmethod
    def of(cls, results: Results, is_live: bool) -> "Masthead":
        tournament = results.tournament
        games = {name: tournament.game(name) for name in tournament.settings.games}
        is_closed, terms = results.is_closed(), results.terms()
        masthead = cls(tournament.name, games, is_live, is_closed=is_closed, terms=terms)
        return masthead._replace(has_bracket=bool(tournament.settings.seeds))

    @classmethod
    def before_play(cls, tournament: str | None, settings: Settings | None = None) -> "Masthead":
        """Return a live site's masthead with the games that are planned, or else the defaults."""
        names, rules = (settings.games, settings.rules) if settings else (DEFAULT_GAMES, {})
        games = {n: GameInfo.of(GAMES[n].with_house_rules(rules.get(n, {}))) for n in names}
        return cls(tournament, games, is_live=True, has_results=False)


def _time_element(when: str | datetime) -> Markup:
    """Return a moment as HTML, to which the browser adds the reader's local time."""
    when = datetime.fromisoformat(when) if isinstance(when, str) else when
    stamp = when.astimezone(UTC).isoformat(timespec="seconds")
    return Markup('<time datetime="{}">{}</time>').format(stamp, time_in_words(when))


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
_TEMPLATES.globals.update(
    default_games=DEFAULT_GAMES,
    CONTENT_POLICY=CONTENT_POLICY,
    MAX_NOTE=MAX_NOTE,
    MAX_TRIALS_PER_HOUR=MAX_TRIALS_PER_HOUR,
    TRIAL_SECONDS=TRIAL_SECONDS,
    MAX_UPLOAD_MB=MAX_UPLOAD_MB,
    MAX_UPLOADS_PER_HOUR=MAX_UPLOADS_PER_HOUR,
    REPLAY_SCRIPTS=REPLAY_SCRIPTS,
    REPLAY_STYLES=REPLAY_STYLES,
    addresses=addresses,
    how_decided=how_decided,
    marks_of=marks_of,
    range_of=range_of,
    rating_of=rating_of,
)
_TEMPLATES.filters.update(
    counted=counted,
    printable=printable,
    moment=time_in_words,
    time=_time_element,
    duration=_duration,
    number=format,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(template: str, address: str, masthead: Masthead, /, **context: object) -> str:
    """Return a page whose links are relative to its `address`, so the site works anywhere.

    In a template, `root` leads to the tournament's own pages, and `top` to the site's root.
    """
    root = "../" * address.count("/")
    top = root + "../" * masthead.folder.count("/")
    return _TEMPLATES.get_template(template).render(
        root=root, top=top, masthead=masthead, **context
    )
