"""Fills the templates from a casebook, and writes the page."""

import gzip
import json
import os
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ledger.api import Refused, Woundbook
from ledger.application.text_files import new_file
from ledger.application.woundbook import repository_of
from ledger.cli.views.forecast import percent, roughly
from ledger.cli.views.status import wounds
from ledger.domain.text import counted, titled
from ledger.report import parts, timeline, wording
from ledger.report.build import build_report
from ledger.report.data import ReportData
from ledger.rules.dice import SUCCESS
from ledger.rules.settings import Settings
from projections.narration import treatment_title

SIGNATURE = "<!doctype html>\n<!-- A Woundbook report -->\n"
# So many of the newest beats are plain HTML, shared among the characters. The rest are packed,
# which keeps a long campaign's page small and quick to open.
PLAIN_BEATS = 600


def write_report(book: Woundbook, names: Sequence[str], path: Path) -> ReportData:
    """Of these characters or, with none, of everyone. Gives what the page was made from."""
    if os.path.lexists(path) and not _is_a_report(path):
        raise Refused(
            f"{path} exists already, and is no Woundbook report.",
            "Choose another name, such as chart.html.",
        )
    casebook = build_report(repository_of(book), names)
    with new_file(path, overwrite=True) as file:
        file.write(SIGNATURE + _page(casebook))
    return casebook


def _is_a_report(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                return file.read(len(SIGNATURE)) == SIGNATURE.encode()
    return False


def _page(casebook: ReportData) -> str:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    campaign, usual = casebook.campaign, Settings().named()
    templates.filters.update(
        when=partial(wording.when, start=campaign.start),
        day_and_hour=partial(wording.day_and_hour, start=campaign.start),
        duration=wording.duration,
        in_one_unit=wording.in_one_unit,
        roughly=lambda seconds: wording.spaced(roughly(seconds)),
        percent=percent,
        counted=counted,
        titled=titled,
        treatment_title=treatment_title,
        wounds=wounds,
        parts=partial(parts.parts_of, now=campaign.clock),
        newest=partial(parts.newest, beats=PLAIN_BEATS // max(1, len(casebook.cases))),
        overview=parts.overview,
        packed=_packed,
        fingerprint=_fingerprint,
    )
    templates.globals.update(
        book=casebook, campaign=campaign, TONES=timeline.TONES, SUCCESS=SUCCESS
    )
    return templates.get_template("page.html").render(
        style="".join(
            _asset(f"{name}.css") for name in ("page", "timeline", "history", "forecast", "print")
        ),
        script=_asset("replay.js"),
        house_rules={key: value for key, value in campaign.settings.items() if value != usual[key]},
    )


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


def _packed(markup: Sequence[str]) -> str:
    return b64encode(gzip.compress(json.dumps(markup).encode(), 6, mtime=0)).decode()


def _fingerprint(source: str) -> str:
    """By which the Content-Security-Policy lets this script or style sheet in, and no other."""
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
