"""Writes the chart: one web page, made from the templates."""

import gzip
import json
import os
import re
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ledger.api import Refused, Woundbook
from ledger.application.text_files import new_file
from ledger.application.woundbook import repository_of
from ledger.domain.text import counted, titled
from ledger.forecast.results import percent, roughly
from ledger.report import timeline
from ledger.report.build import build_report
from ledger.report.data import ReportData
from ledger.rules.dice import SUCCESS
from ledger.rules.settings import Settings
from ledger.rules.time import DAY, HOUR, MINUTE, format_duration

SIGNATURE = "<!doctype html>\n<!-- A Woundbook report -->\n"
# So many of the newest moments are plain HTML, shared among the characters. The rest are packed,
# which keeps a long campaign's page small and quick to open.
PLAIN_MOMENTS = 600


def write_report(book: Woundbook, names: Sequence[str], path: Path) -> ReportData:
    """Writes the chart of these characters or, with none, of everyone. Returns its data."""
    if os.path.lexists(path) and not _is_a_report(path):
        raise Refused(
            f"{path} exists already, and is not a Woundbook report.",
            "Choose another name, such as chart.html.",
        )
    report = build_report(repository_of(book), names)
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
        when=partial(when, start=campaign.start),
        day_and_hour=partial(day_and_hour, start=campaign.start),
        duration=duration,
        in_one_unit=in_one_unit,
        roughly=lambda seconds: spaced(roughly(seconds)),
        percent=percent,
        counted=counted,
        titled=titled,
        parts=partial(timeline.parts_of, now=campaign.clock),
        newest=partial(timeline.newest, moments=PLAIN_MOMENTS // max(1, len(report.characters))),
        overview=timeline.overview,
        packed=_packed,
        fingerprint=_fingerprint,
    )
    templates.globals.update(
        report=report, campaign=campaign, TONES=timeline.TONES, SUCCESS=SUCCESS
    )
    return templates.get_template("page.html").render(
        style=_asset("chart.css"),
        script=_asset("chart.js"),
        house_rules={key: value for key, value in campaign.settings.items() if value != usual[key]},
    )


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


def _packed(markup: Sequence[str]) -> str:
    return b64encode(gzip.compress(json.dumps(markup).encode(), 6, mtime=0)).decode()


def _fingerprint(source: str) -> str:
    """The hash by which the Content-Security-Policy allows this script or style sheet."""
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"


def spaced(text: str) -> str:
    """3d4h as 3d 4h."""
    return re.sub(r"(?<=[dhm])(?=\d)", " ", text)


def duration(seconds: int) -> str:
    return spaced(format_duration(seconds))


def in_one_unit(seconds: int) -> str:
    """3d, or ~3d if that is rounded."""
    unit = next((unit for unit in (DAY, HOUR, MINUTE) if seconds >= unit), 1)
    return f"{'~' if seconds % unit else ''}{format_duration(round(seconds / unit) * unit)}"


def day_and_hour(clock: int, start: datetime | None) -> tuple[str, str]:
    """A story date or, with none, the time since the start."""
    if start is None:
        days, rest = divmod(clock, DAY)
        if days:
            return f"{days}d", duration(rest) if rest else ""
        return duration(rest) if rest else "start", ""
    date = start + timedelta(seconds=clock)
    return f"{date.day} {date:%b} {date.year}", f"{date:%H:%M:%S}".removesuffix(":00")


def when(clock: int, start: datetime | None) -> str:
    return (", " if start else " ").join(filter(None, day_and_hour(clock, start)))
