"""The rule sheets as pages."""

from functools import cache

from markdown_it import MarkdownIt

from arena.bundled import rule_sheet
from arena.web.pages.addresses import rules_page
from arena.web.pages.rendering import Masthead, render


def rules(game: str, masthead: Masthead) -> str:
    return render("rules.html", rules_page(game), masthead, game=game, sheet=_as_html(game))


@cache
def _as_html(game: str) -> str:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    # The sheets link to the manual, which is not part of the site.
    for rule in ("link_open", "link_close"):
        markdown.add_render_rule(rule, lambda *arguments: "")
    return str(markdown.render(rule_sheet(game)))
