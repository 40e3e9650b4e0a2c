"""Reads a report's source, as a curious player would."""

import html
import re
from pathlib import Path

from tests.table import unwrapped


def source(table, *names):
    table.ok(["report", *names, "-o", "chart.html"])
    return html.unescape(Path("chart.html").read_text())


def words(table, *names):
    """The source less its tags."""
    return unwrapped(re.sub(r"<[^>]*>", "", source(table, *names)))
