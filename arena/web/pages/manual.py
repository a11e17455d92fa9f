"""Markdown shown on the site: the rule sheets, and parts of the manual for the start page.

The Markdown files among the templates are links to docs/, so they are written once. A wheel holds
copies of them.
"""

import re
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from arena.engine.options import spelled
from arena.errors import UnavailableGameError
from arena.records.games import GameInfo
from arena.web.pages.addresses import rules_page
from arena.web.pages.rendering import Masthead, render

_TEMPLATES = Path(__file__).with_name("templates")
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
# The manual is no part of the site, so a link leads to the page's own section on that subject.
_SECTIONS = {
    "#time-and-memory": "#limits",
    "bots.md#time-and-memory": "#limits",
    "games.md": "#games",
    "tournaments.md#house-rules": "#games",
    "protocol.md#other-games": "#other-games",
}


def rule_sheet_page(game: GameInfo, masthead: Masthead) -> str:
    """Return the page with a game's rule sheet and house rules, or with why it has none."""
    page = partial(render, "rules.html", rules_page(game.name), masthead, game=game)
    try:
        loaded = game.load()
    except UnavailableGameError as error:
        return page(unavailable=str(error))
    options = [
        (name, spelled(loaded.option_values[name]), spelled(option.default), option.meaning)
        for name, option in loaded.options.items()
        if not any(loaded.options[other].replaces == name for other in game.house_rules)
        if loaded.option_values[name] is not None
    ]
    return page(unavailable=None, sheet=_sheet_html(loaded.rule_sheet), options=options)


@cache
def _sheet_html(sheet: str) -> str:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    # The sheets link to the manual, which is not part of the site.
    for rule in ("link_open", "link_close"):
        markdown.add_render_rule(rule, lambda *arguments: "")
    return str(markdown.render(sheet))


@cache
def protocol_html() -> str:
    """Return the whole protocol, less its title and the pointers to other docs below that."""
    text = _read("start_protocol.md")
    return _manual_html(text[text.index("\n## ") :])


@cache
def sdk_html() -> str:
    section = _read("start_bots.md").split("\n## The Python SDK\n")[1]
    return _manual_html(section.partition("\n## ")[0])


def _read(name: str) -> str:
    return (_TEMPLATES / name).read_text("utf-8")


def _manual_html(text: str) -> str:
    """Return Markdown as HTML whose headings are one level lower, and have the docs' anchors."""
    tokens = _MARKDOWN.parse(text)
    for token, following in pairwise(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{int(token.tag[1]) + 1}"
        if token.type == "heading_open":
            token.attrSet("id", "-".join(re.findall(r"\w+", following.content.lower())))
        _redirect_links(token.children or [])
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _redirect_links(tokens: list[Token]) -> None:
    """Point each link at a section of the start page, or else leave only its words."""
    links = [token for token in tokens if token.type in ("link_open", "link_close")]
    for opening, closing in zip(links[::2], links[1::2], strict=True):
        target = str(opening.attrs["href"])
        page = target.partition("#")[0]
        if section := _SECTIONS.get(target) or (_SECTIONS.get(page) if page else target):
            opening.attrSet("href", section)
        else:
            opening.hidden = closing.hidden = True
