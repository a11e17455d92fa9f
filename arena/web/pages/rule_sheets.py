"""This module renders the rule sheets as pages."""

from functools import cache, partial

from markdown_it import MarkdownIt

from arena.engine.options import spelled
from arena.errors import UnavailableGameError
from arena.records.games import GameInfo
from arena.web.pages.addresses import rules_page
from arena.web.pages.rendering import Masthead, render


def rules(game: GameInfo, masthead: Masthead) -> str:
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
    return page(unavailable=None, sheet=_as_html(loaded.rule_sheet), options=options)


@cache
def _as_html(sheet: str) -> str:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    # The sheets link to the manual, which is not part of the site.
    for rule in ("link_open", "link_close"):
        markdown.add_render_rule(rule, lambda *arguments: "")
    return str(markdown.render(sheet))
