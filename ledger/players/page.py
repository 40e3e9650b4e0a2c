"""Writes the chart: one web page, made from the templates."""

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
from markupsafe import Markup, escape

from ledger.application.queries.reader import CampaignReader
from ledger.domain.text import counted, titled
from ledger.errors import Refused
from ledger.forecast.results import percent, roughly
from ledger.players import timeline, wording
from ledger.players.build import build_report
from ledger.players.data import ReportData
from ledger.players.visibility import Selection
from ledger.rules.dice import SUCCESS, format_pool
from ledger.rules.settings import Settings
from ledger.text.dice import format_faces
from ledger.text_files import new_file

SIGNATURE = "<!doctype html>\n<!-- A Woundbook report -->\n"
# So many of the newest moments are plain HTML, shared among the characters. The rest are
# compressed, which keeps a long campaign's page small and quick to open.
PLAIN_MOMENTS = 600
MOST_ENTRIES = 10_000  # of a longer campaign, the newest


def write_report(reader: CampaignReader, selection: Selection, path: Path) -> ReportData:
    """Writes the chart, and returns what it was made from."""
    if os.path.lexists(path) and not _is_a_report(path):
        raise Refused(
            f"{path} exists already, and is not a Woundbook report.",
            "Choose another name, such as chart.html.",
        )
    if path.suffix.lower() not in ("", ".html", ".htm"):
        raise Refused(
            f"The chart is a web page, so its name cannot end in {path.suffix}.",
            "Choose a name such as chart.html. For Markdown, use `woundbook recap`.",
        )
    report = build_report(reader, selection, max(1, reader.head.entry - MOST_ENTRIES + 1))
    with new_file(path, overwrite=True) as file:
        file.write(SIGNATURE + _page(report))
    return report


def _is_a_report(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                return file.read(len(SIGNATURE)) == SIGNATURE.encode()
    return False


def _page(report: ReportData) -> str:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    campaign, usual = report.campaign, Settings().named()
    templates.filters.update(
        when=partial(wording.when, start=campaign.start),
        day_and_hour=partial(wording.day_and_hour, start=campaign.start),
        duration=wording.duration,
        in_one_unit=wording.in_one_unit,
        roughly=lambda seconds: wording.spaced(roughly(seconds)),
        percent=percent,
        pool=format_pool,
        faces=format_faces,
        isolated=_isolated,
        isolated_text=wording.isolated_text,
        counted=counted,
        titled=titled,
        parts=partial(timeline.parts_of, now=campaign.clock),
        newest=partial(timeline.newest, moments=PLAIN_MOMENTS // max(1, len(report.characters))),
        overview=timeline.overview,
        packed=_packed,
        fingerprint=_fingerprint,
    )
    templates.globals.update(
        report=report,
        campaign=campaign,
        places=_places(report),
        TONES=timeline.TONES,
        SUCCESS=SUCCESS,
    )
    return templates.get_template("page.html").render(
        style=_asset("chart.css"),
        script=_asset("chart.js"),
        house_rules={key: value for key, value in campaign.settings.items() if value != usual[key]},
    )


def _places(report: ReportData) -> dict[str, object]:
    """By id, the roll, entry or correction that a link leads to: a patient's, before a medic's."""
    places: dict[str, object] = {}
    for entry in (entry for character in report.characters for entry in character.entries):
        places.setdefault(str(entry.number), entry)
        for roll in entry.rolls:
            if roll.id not in places or not roll.as_medic:
                places[roll.id] = roll
    return {str(correction.number): correction for correction in report.corrections} | places


def _isolated(text: str) -> Markup:
    return Markup(wording.RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", str(escape(text))))


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


def _packed(markup: Sequence[str]) -> str:
    return b64encode(gzip.compress(json.dumps(markup).encode(), 6, mtime=0)).decode()


def _fingerprint(source: str) -> str:
    """The hash by which the Content-Security-Policy allows this script or style sheet."""
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
