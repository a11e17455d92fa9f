"""Fixtures that open pages in real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser, request):
    """Opens pages with Playwright's options, such as `timezone_id`, each with its own cookies.

    A test fails if anything reaches the console, as a breach of the content policy does. With
    `may_fail_to_load`, an error's status or a server that is gone is let pass.
    """
    if "arena" in request.fixturenames:
        # Set up first, its servers are stopped last, and not while a page is still loading.
        request.getfixturevalue("arena")
    pages, errors = [], []

    def opened(may_fail_to_load=False, **options):
        def note(error):
            if not (may_fail_to_load and str(error).startswith("Failed to load resource")):
                errors.append(f"{error} {getattr(error, 'location', '')}")

        pages.append(page := browser.new_page(**options))
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", note)
        page.on("pageerror", note)
        return page

    yield opened
    for page in pages:
        with page:
            page.goto("about:blank")  # This lets the page's last messages arrive.
    assert errors == [], errors


@pytest.fixture
def page(open_page):
    return open_page()
