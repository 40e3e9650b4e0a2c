"""First Aid (Poisoning), and the Poisoned Tilt."""

from ledger.domain import commands
from ledger.domain.character import Character, Treatment
from ledger.domain.events.conditions import DosePassed, DoseSpared, PoisonTaken
from ledger.domain.procedures import conditions, damage, extended_test
from ledger.domain.procedures.procedure import ExtendedTest, Objection, Procedure
from ledger.domain.rolls import Check, Roll, Term
from ledger.domain.scene import Scene
from ledger.errors import Refused
from ledger.rules import tables
from ledger.rules.time import MINUTE

TEST = ExtendedTest(tables.POISONED, lambda her: max(1, her.track.marked), one_try=True)


def _land(scene: Scene, id: int, treatment: Treatment, roll: Roll) -> None:
    match roll.outcome:
        case "exceptional":
            with extended_test.counting(scene, id, TEST, roll):
                scene.emit(DoseSpared(**scene.on(id)))
                dose(scene, id)
        case "success" | "failure":
            with extended_test.counting(scene, id, TEST, roll):
                dose(scene, id)
        case "dramatic-failure":
            damage.die(scene, id, "botched-aid")


def take(scene: Scene, command: commands.Poison) -> None:
    her = scene.living(command.character)
    if her.poison:
        raise Refused(
            f"{her.name} is Poisoned already, and one poison is tracked at a time.",
            "Resolve the first with `woundbook condition resolve`, then record the worse.",
        )
    conditions.gain(scene, her.id, tables.POISONED)
    scene.emit(
        PoisonTaken(
            **scene.on(her.id),
            severity=command.severity,
            every=command.every,
            wears_off=command.wears_off,
        )
    )


def dose_waits(her: Character) -> bool:
    return "poison" in her.treatments and her.poison is not None and her.poison.every == MINUTE


def dose(scene: Scene, id: int) -> None:
    """Settles her dose, if one is due."""
    poison = scene[id].poison
    if poison is None or poison.due > scene.now:
        return
    successes = 0 if poison.spared else scene.roll(id, _resistance(scene[id])).successes
    resisted = poison.resisted + successes
    due_in = poison.due + poison.every - scene.now
    scene.emit(DosePassed(**scene.on(id), resisted=resisted, due_in=due_in))
    if not (successes or poison.spared):
        damage.land(scene, id, 1, tables.POISON_DAMAGE[poison.severity], "poison")
    if poison.wears_off and resisted >= poison.wears_off:
        conditions.resolve(scene, id, tables.POISONED, "wore-off")


def _resistance(her: Character) -> Check:
    terms = [
        Term(name="stamina", dice=her.sheet.stamina, entry=her.sheet_entry),
        Term(name="resolve", dice=her.sheet.resolve, entry=her.sheet_entry),
    ]
    activity, entry = her.exertion
    if penalty := tables.POISON_EXERTION.get(activity):
        terms.append(Term(name=tables.activity_term(activity), dice=penalty, entry=entry))
    return Check(purpose="resistance", roller=her.id, patient=her.id, terms=tuple(terms))


PROCEDURE = Procedure(
    lambda her, settings: None if her.poison else Objection("not-poisoned"),
    lambda her, medic: MINUTE,
    _land,
    TEST,
)
