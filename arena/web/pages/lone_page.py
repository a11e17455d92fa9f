"""Replays as one file that needs no site: a board at all its tables, or a review's findings."""

import base64
import hashlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from markupsafe import Markup

from arena.analysis.boards import StoredBoard
from arena.analysis.logs import BoardPrints
from arena.web.pages.rendering import REPLAY_SCRIPTS, REPLAY_STYLES, STATIC_FOLDER, Masthead, render
from arena.web.pages.replay_view import view_of

OPENING = '<!doctype html>\n<html lang="en" data-made-by="trick-arena">'
"""How each such file begins, so that a later one may replace it."""


def page_of_board(
    found: StoredBoard, prints_of: Callable[[StoredBoard], BoardPrints | None], **place: int | None
) -> str:
    """Return the page of a board at all its tables. It opens at the `seat`, `deal` and `move`."""
    views = [view_of(found, prints_of(found))]
    for other in found.at_every_table():
        if other.table != found.table:
            with found.results.skipping_damage():
                views.append(view_of(other, prints_of(other)))
    given = "".join(f"&{key}={value}" for key, value in place.items() if value is not None)
    return lone_page(views, f"#board={found.id}{given}")


def lone_page(
    views: Iterable[Mapping[str, Any]], start: str, template: str = "lone.html", **context: object
) -> str:
    """Return a page that shows one of these views at a time. `start` is its first address."""
    by_id = {view["board"].id: view for view in views}
    script = _joined("lone.js", *REPLAY_SCRIPTS)
    return render(
        *(template, "", Masthead(None, {}, is_live=False)),
        opening=Markup(OPENING),
        style=_joined("site.css", *REPLAY_STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        views=list(by_id.values()),
        start=start,
        link=lambda board: f"#board={board}" if board in by_id else None,
        entries={},
        bracket=None,
        **context,
    )


def _joined(*files: str) -> Markup:
    return Markup("".join((STATIC_FOLDER / name).read_text(encoding="utf-8") for name in files))
