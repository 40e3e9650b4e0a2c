import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.table import lacking

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        lacking("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser, table, tmp_path):
    """Opens the table's report. Every visit must fetch nothing, and leave the console clean."""
    chart, pages, requests, complaints = tmp_path / "chart.html", [], [], []

    def open_report(width=1200, link="", **settings):
        table.ok(["report", "-o", chart])
        page = browser.new_page(viewport={"width": width, "height": 900}, **settings)
        page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.goto(chart.as_uri() + link)
        pages.append(page)
        return page

    open_report.complaints = complaints
    yield open_report
    for page in pages:
        page.close()
    assert set(requests) == {chart.as_uri()}
    assert complaints == []
