"""Writes the report."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader

from ledger.api import Woundbook
from ledger.application.new_file import new_file


def write_report(book: Woundbook, names: Sequence[str], path: Path) -> None:
    party = [her for name in names or [None] for her in book.status(name).characters]  # type: ignore[list-item]
    templates = Environment(loader=PackageLoader(__package__), autoescape=True)
    with new_file(path) as file:
        file.write(templates.get_template("page.html").render(party=party))
