"""The commands about characters: their sheets, wounds, Conditions and treatment."""

from typing import Any

import click

from ledger.cli import options
from ledger.cli.recorder import recorder, records
from ledger.cli.registry import group
from ledger.cli.session import Session
from ledger.cli.shorthand import read_hits, take_attack
from ledger.domain.commands import Command
from ledger.domain.medic import medic_parameters
from ledger.domain.procedures.care import BeginCare, EndCare
from ledger.domain.procedures.conditions import AddCondition, ResolveCondition
from ledger.domain.procedures.creatures import ChangeForm
from ledger.domain.procedures.damage import HITS, Heal, HealAll, Injure, Kill
from ledger.domain.procedures.knockout import KnockOut
from ledger.domain.procedures.poison import Poison
from ledger.domain.procedures.sheet import Add, Edit, Retire
from ledger.domain.procedures.treatment import StopTreatment, Treat
from ledger.domain.procedures.willpower import GainWillpower, SpendWillpower
from ledger.domain.syntax import NAMES, parameters
from ledger.rules.tables import TREATMENTS

# Click cannot tell where the names end and the hits begin, so it passes them together.
_names_and_hits = options.parameter(NAMES, "words", metavar=f"{NAMES.label}... {HITS.label}...")


records(
    Add,
    """Add a character. Health is Stamina + Size + extra Health.

    woundbook add Cy --stamina 3 --quick-healer 2
    woundbook add "Dr. Vale" --dex 3 --wits 3 --med 3
    woundbook add Thug --count 6 --npc
    """,
    section="Starting",
)


records(
    Edit,
    """Change a character's sheet, name or role from now on.

    woundbook edit Bo --stamina 4
    """,
    section="Starting",
)


records(
    Retire,
    """Take characters off the board.

    The rules still run for them. `edit --pc` or `edit --npc` brings one back.

    woundbook retire Thug3 Thug4
    """,
    section="Starting",
)


@recorder()
@_names_and_hits
@options.parameter([*parameters(Injure)][-1])
@click.pass_obj
def injure(session: Session, words: tuple[str, ...], piercing: int | None) -> Command:
    """Mark damage on one character or several.

    A HIT is an amount of bashing, lethal or aggravated: 2b, 3L, 1agg, 3 lethal or lethal 3.
    Each character takes every hit. For one with armor, or a vampire, also say gun, melee or direct.

    woundbook injure Bo 3 lethal
    woundbook injure Thug1 Thug2 1L 2b
    woundbook injure Bo 4L gun --piercing 1
    """
    attack, words = take_attack(words, session.has_character)
    names, hits = read_hits(words, session.has_character)
    if any(amount is None for amount, _ in hits):
        raise click.UsageError("Give the damage as a number. Only `heal` takes `all`.")
    return options.one_entry(
        Injure(character=name, **hit._asdict(), attack=attack, piercing=piercing or 0)
        for name in names
        for hit in hits
    )


@recorder()
@_names_and_hits
@click.pass_obj
def heal(session: Session, words: tuple[str, ...]) -> Command:
    """Heal damage without a roll, as magic would. It ends Dying.

    A HIT is written as for `injure`, or as `all` with or without a type.

    woundbook heal Bo 1 lethal --note "the witch's salve"
    woundbook heal Luka all b 2L
    """
    names, hits = read_hits(words, session.has_character)
    return options.one_entry(
        HealAll(character=name, type=hit.type)
        if hit.amount is None
        else Heal(character=name, **hit._asdict())
        for name in names
        for hit in hits
    )


records(
    Kill,
    """Record a death, whatever the track shows.

    woundbook kill Thug1 Thug2
    """,
)


records(
    KnockOut,
    """Knock characters out.

    They wake when their last box is cleared, or by `condition resolve NAME unconscious`.

    woundbook ko Ana
    """,
)
records(
    ChangeForm,
    """Change a werewolf's shape, and with it the traits and Health.

    SHAPE is hishu, dalu, gauru, urshul or urhan.

    woundbook form Rex gauru
    """,
)
records(
    Poison,
    """Poison a character.

    SEVERITY is moderate or grave. Each failed resistance roll does 1 bashing or 1 lethal.

    woundbook poison Bo grave --every 10m --wears-off 5
    """,
)


group("Recording", "condition", "Add or resolve a Condition or Tilt.")
records(
    AddCondition,
    """Give a Condition or Tilt. One that has no rules here is only listed.

    Put a name of several words in quotes.

    woundbook condition add Bo "Leg Wrack"
    woundbook condition add Bo Ana Stunned --for 2t
    """,
)


records(
    ResolveCondition,
    """End a Condition or Tilt, with all its stacks.

    woundbook condition resolve Bo glowing-health
    """,
)


@recorder()
@options.parameter(NAMES, "character")
@options.parameter([*parameters(GainWillpower)][-1], "gain")
@options.parameter([*parameters(SpendWillpower)][-1], "spend")
def willpower(character: tuple[str, ...], gain: int | None, spend: int | None) -> Command:
    """Regain Willpower, or spend it outside a roll.

    woundbook willpower Bo --spend 1
    """
    if gain is not None and spend is None:
        return options.build(GainWillpower, {"character": character, "amount": gain})
    if spend is not None and gain is None:
        return options.build(SpendWillpower, {"character": character, "amount": spend})
    raise click.UsageError("Give either --gain N or --spend N.")


def _add_treatment(kind: str) -> None:
    medicine = TREATMENTS[kind]
    medic = {f"medic.{each.field}": each for each in medic_parameters(medicine.circumstances)}
    own = (each for each in parameters(Treat) if each.field != "boon" or kind == "emergency")

    @recorder(f"treat {kind}", help=f"{medicine.summary}\n\nwoundbook treat {kind} Bo --by Ana")
    @options.declare(*(medic.get(each.field, each) for each in own))
    @options.own_roll()
    @options.passing_time()
    def treat(**given: Any) -> Command:
        return options.build(Treat, given, kind=kind, medic={})


group("Recording", "treat", "Give a treatment, and move the clock until it is rolled.")
for _kind in TREATMENTS:
    _add_treatment(_kind)


records(
    StopTreatment,
    """Cancel a treatment, and end its extended test.

    woundbook treat stop Bo dying
    """,
)


group("Recording", "care", "Begin or end Extended Medical Care.")


@recorder(BeginCare.verb)
@options.declare(*parameters(BeginCare))
def begin_care(**given: Any) -> Command:
    """Put a patient in care. The medic rolls before each healing roll.

    woundbook care begin Bo --staff nurses --with typical-facility
    woundbook care begin Bo --by Ana --penalty home-care --hours 4
    """
    return options.build(BeginCare, given, medic={})


records(
    EndCare,
    """End a patient's care.

    woundbook care end Bo
    """,
)
