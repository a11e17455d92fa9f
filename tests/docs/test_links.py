"""Every link, and every page that the source names, leads somewhere."""

import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from tests.support.manual import ROOT

PATTERNS = ("*.md", "docs/*.md", "benchmarks/*.md", "arena/games/*/*.md", "examples/*/arena_*/*.md")
PAGES = sorted(page for pattern in PATTERNS for page in ROOT.glob(pattern))


def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


def links_of(page):
    inline = (child for token in tokens_of(page) for child in token.children or ())
    addresses = (each.attrs.get("href") or each.attrs.get("src") for each in inline)
    return [unquote(each) for each in addresses if each and not each.startswith("http")]


def anchors_of(page):
    tokens = tokens_of(page)
    titles = (tokens[i + 1].content for i, each in enumerate(tokens) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    broken = []
    for link in links_of(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_no_link_is_broken(page):
    assert broken_links(page) == []


def test_a_missing_page_picture_or_heading_is_noticed(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# A `b`\n[x](#a-b) [x](b.md) ![x](b.png) [two\nlines](a.md#c)\n```\n# c\n```")
    assert broken_links(page) == ["b.md", "b.png", "a.md#c"]


def test_the_readme_links_to_every_page():
    linked = {ROOT / link for link in links_of(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) - linked == set()


def test_the_pages_that_the_source_names_exist():
    files = [*ROOT.glob("arena/**/*.py"), *ROOT.glob("agents/starters/*/*.*")]
    named = {name for file in files for name in re.findall(r"docs/[\w-]+\.md", file.read_text())}
    assert "docs/protocol.md" in named
    assert [name for name in named if not (ROOT / name).exists()] == []
