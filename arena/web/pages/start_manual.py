"""This module renders parts of the manual for the start page, so that they are written once.

The Markdown files among the templates are links to docs/. A wheel holds copies of them.
"""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

_TEMPLATES = Path(__file__).with_name("templates")
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
# The manual is no part of the site, so a link leads to the page's own section on that subject.
_SECTIONS = {
    "limits.md": "#limits",
    "games.md": "#games",
    "tournaments.md#house-rules": "#games",
    "protocol.md#other-games": "#other-games",
}


@cache
def protocol_html() -> str:
    """Return the whole protocol, less its title and the pointers to other docs below that."""
    text = _read("start_protocol.md")
    return _as_html(text[text.index("\n## ") :])


@cache
def sdk_html() -> str:
    section = _read("start_bots.md").split("\n## The Python SDK\n")[1]
    return _as_html(section.partition("\n## ")[0])


def _read(name: str) -> str:
    return (_TEMPLATES / name).read_text("utf-8")


def _as_html(text: str) -> str:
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
