"""What an import understood."""

from typing import Any

from ledger.application.importing.intake import Intake
from ledger.application.importing.newcomer import Newcomer, Source
from ledger.cli.screen import boxes, emit, say
from ledger.cli.views.outcome import outcome_fields
from ledger.cli.views.status import conditions, wounds
from ledger.domain.text import counted, titled
from ledger.rules.tables import POISONED
from projections.status import CharacterStatus


def show_intake(intake: Intake, as_json: bool) -> None:
    outcome = intake.outcome
    if as_json:
        files = [_file_fields(source, intake) for source in intake.sources]
        emit({**outcome_fields(outcome), "warnings": _warnings(intake), "files": files})
        return
    standing = {her.name: her for her in outcome.characters}
    for source in intake.sources:
        say(source.file, bold=True)
        for her in _from(source, intake):
            _show_newcomer(her, standing[her.name])
        if source.ignored:
            say(f"Ignored: {', '.join(source.ignored)}.", 2)
        for warning in source.warnings:
            say(warning, 2, fg="yellow")
        say()
    count = counted(len(intake.newcomers), "character")
    if outcome.entry is None:
        say(f"Dry run: nothing was recorded. {count} would be imported.", bold=True)
    else:
        first = outcome.entry - sum(len(list(her.commands())) for her in intake.newcomers) + 1
        entries = "entry" if first == outcome.entry else f"entries {first} to"
        say(f"Imported {count}, as {entries} {outcome.entry}.")
        say(f"Receipt {outcome.receipt}", dim=True)


def _show_newcomer(her: Newcomer, now: CharacterStatus) -> None:
    state = ["DEAD" if now.dead else wounds(now.track)]
    state += [f"Willpower {now.willpower}/{now.max_willpower}", *conditions(now, but=(POISONED,))]
    state += [f"Poisoned ({her.poison})"] if now.poison else []
    say(f"{her.name}  {boxes(now.track)}  {', '.join(state)}", 2)
    given = [(trait, dots) for trait, dots in her.sheet if dots and trait in her.traits]
    traits = ", ".join(f"{titled(trait)} {dots}" for trait, dots in given)
    say(traits or "Every trait at its default", 4, hang=0, dim=True)
    for warning in her.warnings:
        say(warning, 4, fg="yellow")


def _from(source: Source, intake: Intake) -> list[Newcomer]:
    return [her for her in intake.newcomers if her.file == source.file]


def _file_fields(source: Source, intake: Intake) -> dict[str, Any]:
    characters = [{"name": her.name, "line": her.line} for her in _from(source, intake)]
    return {"file": source.file, "characters": characters, "ignored": list(source.ignored)}


def _warnings(intake: Intake) -> list[str]:
    of_files = [f"{it.file}: {warning}" for it in intake.sources for warning in it.warnings]
    return of_files + [f"{it.where}: {text}" for it in intake.newcomers for text in it.warnings]
