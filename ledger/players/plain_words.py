"""Commands and corrections in plain words, for readers who have never typed a command."""

from ledger.domain.commands import Command
from ledger.domain.procedures import campaign, care, conditions, damage, sheet, time, willpower
from ledger.domain.procedures.actions import FreeRoll
from ledger.domain.procedures.campaign import Scene
from ledger.domain.procedures.creatures import ChangeForm
from ledger.domain.procedures.knockout import KnockOut
from ledger.domain.procedures.natural_healing import Recover, SetActivity
from ledger.domain.procedures.poison import Poison
from ledger.domain.procedures.treatment import StopTreatment, Treat
from ledger.domain.rolls import NameLookup
from ledger.domain.text import counted, titled
from ledger.players.data import EntryChange, ReportCorrection
from ledger.players.wording import duration
from ledger.rules.dice import format_pool
from ledger.rules.sheet import TRAITS, Sheet
from ledger.rules.tables import treatment_title
from ledger.text.commands import parts_of

MOST_LISTED = 4  # changes of a correction, or rolls that it withdrew
NEW_SCENE = "A new scene"


def in_plain_words(command: Command, name: NameLookup) -> str:
    """Such as "3 lethal to Bo"."""
    who = ", ".join(map(name, command.characters_named))
    return " and ".join(_phrase(part, who, name) for part in parts_of(command))


def _phrase(command: Command, who: str, name: NameLookup) -> str:
    match command:
        case damage.Injure():
            attack = f" ({command.attack})" if command.attack else ""
            return f"{command.amount} {command.type}{attack} to {who}"
        case damage.Heal():
            return f"{command.amount} {command.type} healed for {who}"
        case damage.HealAll():
            return f"all {command.type or 'damage'} healed for {who}"
        case damage.Kill():
            return f"the death of {who}"
        case KnockOut():
            return f"a knockout of {who}"
        case conditions.AddCondition():
            return f"{titled(command.condition)} for {who}"
        case conditions.ResolveCondition():
            return f"the end of {titled(command.condition)} for {who}"
        case Poison():
            return f"{command.severity} poison for {who}"
        case Treat(character=patient, medic=medic):
            return f"{treatment_title(command.kind)} on {name(patient)} by {name(medic.roller)}"
        case StopTreatment():
            return f"the end of {treatment_title(command.kind)} on {who}"
        case care.BeginCare(character=patient, medic=medic):
            return f"care of {name(patient)} by {name(medic.roller)}"
        case care.EndCare():
            return f"the end of care for {who}"
        case Recover():
            return f"the recovery of {who}"
        case SetActivity(activity=activity):
            return f"{'bed rest' if activity == 'bed-rest' else f'{activity} activity'} for {who}"
        case FreeRoll():
            about = f" for {command.about}" if command.about else ""
            return f"{who}'s roll of {format_pool(command.pool)}{about}"
        case willpower.GainWillpower():
            return f"{command.amount} Willpower regained by {who}"
        case willpower.SpendWillpower():
            return f"{command.amount} Willpower spent by {who}"
        case ChangeForm():
            return f"{who}'s change to {command.shape}"
        case sheet.Add():
            traits = {trait: dots for trait, dots in command.sheet if dots != Sheet().dots(trait)}
            return (
                f"the sheet of {command.name}{_details(traits | {'armor': command.armor or None})}"
            )
        case sheet.Edit():
            changed = {field: getattr(command, field) for field in (*TRAITS, "armor")}
            return f"a change to the sheet of {who}{_details(changed)}"
        case time.Advance():
            return f"{duration(command.seconds)} passing"
        case time.Turn():
            return f"{counted(command.turns, 'turn')} passing"
        case campaign.SetRule():
            return f"the house rule {command.setting}: {command.value}"
        case campaign.Note():
            return f'the note "{command.text}"'
        case Scene():
            return f'the scene "{command.title}"' if command.title else NEW_SCENE.lower()
    return f"an entry about {who or 'the campaign'}"


def _details(values: dict[str, object]) -> str:
    given = [f"{titled(field)} {value}" for field, value in values.items() if value is not None]
    return f" ({', '.join(given)})" if given else ""


def correction_in_words(correction: ReportCorrection) -> str:
    sentences = [_change(change) for change in correction.changes[:MOST_LISTED]]
    if more := len(correction.changes[MOST_LISTED:]):
        sentences.append(f"And {counted(more, 'more entry', 'more entries')}.")
    sentences += correction.wounds
    replaced = sum(new is not None for _, new in correction.rolls)
    for verb, count in (("Changed", replaced), ("Voided", len(correction.rolls) - replaced)):
        sentences += [f"{verb} {counted(count, 'roll')}."] * bool(count)
    sentences += [f"Roll {id} was withdrawn." for id in correction.withdrawn[:MOST_LISTED]]
    if more := len(correction.withdrawn[MOST_LISTED:]):
        sentences.append(f"So {'were' if more > 1 else 'was'} {more} more.")
    if correction.reason:
        sentences.append(f'Reason: "{correction.reason}".')
    if correction.undone_by:
        sentences.append(f"Entry {correction.undone_by} took this back.")
    return " ".join(sentences)


def _change(change: EntryChange) -> str:
    what = f"{change.how.capitalize()} entry {change.entry} {change.detail}".strip()
    was, now = change.was and change.was.plain, change.now and change.now.plain
    if not now:
        return f"{what}: it is no longer {was}."
    return f"{what}: it was {was}, and is now {now}." if was and was != now else f"{what}: {now}."
