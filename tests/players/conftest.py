import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from ledger.api import Woundbook
from tests.table import Table, lacking

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


@pytest.fixture
def book(tmp_path):
    with Woundbook.create(tmp_path / "campaign.woundbook") as book:
        yield book


@pytest.fixture
def table(book):
    """The same campaign, on the command line."""
    return Table(book.label)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        lacking("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def desktop(browser):
    """Most tests share one tab, since a new one takes longer than the test."""
    return browser.new_page()


@pytest.fixture
def visit(browser, desktop, book, tmp_path):
    """Opens the chart. Every visit must fetch nothing, and leave the console clean."""
    chart, requests, complaints = tmp_path / "chart.html", [], []
    listeners = {
        "request": lambda request: requests.append(request.url.partition("#")[0]),
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(error.message),
    }

    def open_chart(width=1200, link="", edit=str, **settings):
        chart.write_text(edit(book.players.chart(notes=True).html), "utf-8")
        page = cleanup.enter_context(browser.new_page(**settings)) if settings else desktop
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(media="screen", color_scheme="light")
        for event, listener in listeners.items():
            page.on(event, listener)
            cleanup.callback(page.remove_listener, event, listener)
        page.goto(chart.as_uri() + link)
        return page

    open_chart.complaints = complaints
    with ExitStack() as cleanup:
        yield open_chart
    assert set(requests) == {chart.as_uri()}
    assert complaints == []
