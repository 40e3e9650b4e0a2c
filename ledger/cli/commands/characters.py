"""The commands about characters: their sheets, wounds, Conditions and treatment."""

from collections.abc import Iterable
from typing import Any

import click

from ledger.cli import options
from ledger.cli.options import take_medic, typed
from ledger.cli.recorder import Recorder, recorder
from ledger.cli.session import Session
from ledger.cli.shorthand import read_hits
from ledger.domain.commands import (
    Add,
    AddCondition,
    BeginCare,
    CharacterCommand,
    Command,
    Edit,
    EndCare,
    GainWillpower,
    Heal,
    HealAll,
    Injure,
    Kill,
    Poison,
    ResolveCondition,
    Retire,
    Several,
    SpendWillpower,
    StopTreatment,
    Treat,
)
from ledger.domain.medic import Medic
from ledger.rules.sheet import TRAITS, Sheet
from ledger.rules.tables import TREATMENTS
from ledger.text.commands import GAIN, HITS, NAMES, ROLES, SPEND, treatment_parameters

# Click cannot tell where the names end and the hits begin, so it passes them together.
_names_and_hits = options.parameter(NAMES, "words", metavar=f"{NAMES.label}... {HITS.label}...")


def _one_entry(commands: Iterable[CharacterCommand]) -> Command:
    first, *others = commands
    return Several(commands=(first, *others)) if others else first


def _for_each(kind: type[CharacterCommand], character: Iterable[str], **given: Any) -> Command:
    return _one_entry(kind(character=name, **typed(given)) for name in dict.fromkeys(character))


def _with_role(given: options.Given) -> options.Given:
    roles = [role.value for role in ROLES if given.pop(str(role.value))]
    if len(roles) > 1:
        raise click.UsageError(f"Give either --{roles[0]} or --{roles[1]}.")
    return typed({**given, "role": roles[0] if roles else None})


@recorder(Add)
def add(**given: Any) -> Add:
    """Add a character. Health is Stamina + Size + extra Health.

    \b
    Examples:
      woundbook add Cy --stamina 3 --quick-healer 2
      woundbook add "Dr. Vale" --dex 3 --wits 3 --med 3
      woundbook add Thug --count 6 --npc
    """
    sheet = Sheet(**typed({trait: given.pop(trait) for trait in TRAITS}))
    return Add(sheet=sheet, **_with_role(given))


@recorder(Edit)
def edit(**given: Any) -> Edit:
    """Change a character's sheet, name or role from now on.

    \b
    Example:
      woundbook edit Bo --stamina 4
    """
    return Edit(**_with_role(given))


@recorder(Retire)
def retire(**given: Any) -> Command:
    """Take characters off the board.

    The rules still run for them. `edit --pc` or `edit --npc` brings one back.

    \b
    Example:
      woundbook retire Thug3 Thug4
    """
    return _for_each(Retire, **given)


@recorder()
@_names_and_hits
@click.pass_obj
def injure(session: Session, words: tuple[str, ...]) -> Command:
    """Mark damage on one character or several.

    A HIT is an amount of bashing, lethal or aggravated: 2b, 3L, 1agg, 3 lethal or lethal 3.
    Each character takes every hit.

    \b
    Examples:
      woundbook injure Bo 3 lethal
      woundbook injure Thug1 Thug2 1L 2b
    """
    names, hits = read_hits(words, session.has_character)
    if any(amount is None for amount, _ in hits):
        raise click.UsageError("Give the damage as a number. Only `heal` takes `all`.")
    return _one_entry(Injure(character=name, **hit._asdict()) for name in names for hit in hits)


@recorder()
@_names_and_hits
@click.pass_obj
def heal(session: Session, words: tuple[str, ...]) -> Command:
    """Heal damage without a roll, as magic would. It ends Dying.

    A HIT is written as for `injure`, or as `all` with or without a type.

    \b
    Examples:
      woundbook heal Bo 1 lethal --note "the witch's salve"
      woundbook heal Luka all b 2L
    """
    names, hits = read_hits(words, session.has_character)
    return _one_entry(
        HealAll(character=name, type=hit.type)
        if hit.amount is None
        else Heal(character=name, **hit._asdict())
        for name in names
        for hit in hits
    )


@recorder(Kill)
def kill(**given: Any) -> Command:
    """Record a death, whatever the track shows.

    \b
    Example:
      woundbook kill Thug1 Thug2
    """
    return _for_each(Kill, **given)


@recorder(Poison)
def poison(**given: Any) -> Poison:
    """Poison a character.

    SEVERITY is moderate or grave. Each failed resistance roll does 1 bashing or 1 lethal.

    \b
    Example:
      woundbook poison Bo grave --every 10m --wears-off 5
    """
    return Poison(**typed(given))


@recorder(AddCondition)
@click.pass_obj
def _add_condition(session: Session, /, **given: Any) -> Command:
    """Give a Condition or Tilt. One that has no rules here is only listed.

    Put a name of several words in quotes.

    \b
    Examples:
      woundbook condition add Bo "Leg Wrack"
      woundbook condition add Bo Ana Stunned --for 2t
    """
    if session.has_character(given["condition"]):
        session.warnings.append(
            f"{given['condition']} is a character, but was read as a Condition."
        )
    return _for_each(AddCondition, **given)


@recorder(ResolveCondition)
def _resolve_condition(**given: Any) -> Command:
    """End a Condition or Tilt, with all its stacks.

    \b
    Example:
      woundbook condition resolve Bo glowing-health
    """
    return _for_each(ResolveCondition, **given)


condition = options.Group(
    "condition", [_add_condition, _resolve_condition], help="Add or resolve a Condition or Tilt."
)


@recorder()
@options.parameter(NAMES)
@options.parameter(GAIN, "gain")
@options.parameter(SPEND, "spend")
def willpower(character: tuple[str, ...], gain: int | None, spend: int | None) -> Command:
    """Regain Willpower, or spend it outside a roll.

    \b
    Example:
      woundbook willpower Bo --spend 1
    """
    if gain is not None and spend is None:
        return _for_each(GainWillpower, character, amount=gain)
    if spend is not None and gain is None:
        return _for_each(SpendWillpower, character, amount=spend)
    raise click.UsageError("Give either --gain N or --spend N.")


def _treatment(kind: str) -> Recorder:
    example = f"woundbook treat {kind} Bo --by Ana"

    @recorder(kind, help=f"{TREATMENTS[kind].summary}\n\n\b\nExample:\n  {example}")
    @options.declare(*treatment_parameters(kind))
    @options.own_roll()
    @options.rolls_on_the_way()
    @options.asking()
    def treat(**given: Any) -> Treat:
        medic = take_medic(given) or Medic()
        return Treat(kind=kind, medic=medic, **typed(given))

    return treat


@recorder(StopTreatment)
def _stop_treatment(**given: Any) -> StopTreatment:
    """Cancel a treatment, and end its extended test.

    \b
    Example:
      woundbook treat stop Bo dying
    """
    return StopTreatment(**given)


treat = options.Group(
    "treat",
    [*map(_treatment, TREATMENTS), _stop_treatment],
    help="Give a treatment, and move the clock until it is rolled.",
)


@recorder(BeginCare)
def _begin_care(**given: Any) -> BeginCare:
    """Put a patient in care. The medic rolls before each healing roll.

    \b
    Examples:
      woundbook care begin Bo --staff nurses --with typical-facility
      woundbook care begin Bo --by Ana --penalty home-care --hours 4
    """
    medic = take_medic(given) or Medic()
    return BeginCare(medic=medic, **given)


@recorder(EndCare)
def _end_care(**given: Any) -> EndCare:
    """End a patient's care.

    \b
    Example:
      woundbook care end Bo
    """
    return EndCare(**given)


care = options.Group("care", [_begin_care, _end_care], help="Begin or end Extended Medical Care.")
