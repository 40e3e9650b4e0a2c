"""Reads a chart's source or a recap, as a curious player would."""

import base64
import gzip
import html
import json
import re
from pathlib import Path

from tests.table import unwrapped


def source(table, *options):
    """With its compressed parts unpacked."""
    table.ok(["report", *options, "-o", "chart.html"])
    page = Path("chart.html").read_text("utf-8")
    return html.unescape(re.sub(r'data-parts="([^"]*)"', _unpacked, page))


def _unpacked(found):
    return ">" + "".join(json.loads(gzip.decompress(base64.b64decode(found[1]))))


def words(table, *options):
    """The page's text, without its tags, style and script."""
    page = re.sub(r"<(style|script)>.*?</\1>", "", source(table, *options), flags=re.DOTALL)
    return unwrapped(re.sub(r"<[^>]*>", "", page))


def recap(table, *options):
    return "\n\n".join(table.json(["recap", *options])["messages"])
