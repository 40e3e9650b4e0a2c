"""The handler of an import: read the files, check them, and record every character or none."""

from collections.abc import Sequence
from typing import NamedTuple

from ledger.application import handlers
from ledger.application.importing.character import ImportedFile
from ledger.application.importing.files import read_files
from ledger.application.importing.problems import Problem, raise_if_any
from ledger.application.orders import Order
from ledger.application.repository import CampaignRepository
from ledger.application.results import Outcome, describe
from ledger.domain.character import Role


class Imported(NamedTuple):
    """What was read from each file, and the outcome of its `entries`, of which there may be 0."""

    files: list[ImportedFile]
    outcome: Outcome
    entries: int


def import_files(
    repository: CampaignRepository,
    paths: Sequence[str],
    role: Role,
    skip_existing: bool,
    encoding: str | None,
    note: str | None,
    dry_run: bool,
) -> Imported:
    head, state = repository.load()
    names = [character.name for character in state.everyone()]
    files = read_files(paths, names, role=role, skip_existing=skip_existing, encoding=encoding)
    problems: list[Problem] = []
    for file in files:
        problems += [(each.where, error) for each in file.characters for error in each.errors]
        problems += [(file.path, error) for error in file.errors]
    raise_if_any(problems)
    characters = [character for file in files for character in file.characters]
    orders = [Order(command=it, note=note) for each in characters for it in each.commands()]
    if not orders:
        return Imported(files, describe(repository, head, [], state), 0)
    outcome = handlers.retrying(lambda: handlers.record(repository, orders, dry_run))
    return Imported(files, outcome, len(orders))
