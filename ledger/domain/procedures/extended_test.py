"""Extended tests: successes gathered toward a target, through frustration."""

from collections.abc import Iterator
from contextlib import contextmanager

from ledger.domain.events.treatment import (
    MedicGaveUp,
    PressedOn,
    TestEnded,
    TestOpened,
    TestProgressed,
)
from ledger.domain.medic import Medic
from ledger.domain.procedures import conditions
from ledger.domain.procedures.procedure import ExtendedTest
from ledger.domain.rolls import Roll, Roller, Term
from ledger.domain.scene import Scene
from ledger.domain.world import World
from ledger.errors import Refused
from ledger.rules.tables import FRUSTRATED, FRUSTRATION, Medicine


def check_medic(scene: Scene, id: int, rule: ExtendedTest, medic: Roller) -> None:
    if medic in scene[id].gave_up.get(rule.condition, ()):
        raise Refused(
            f"{scene.world.name(medic)} gave up on {scene[id].name} after a failure.",
            "Another medic must try.",
        )


def allowance(world: World, medic: Medic, medicine: Medicine) -> int:
    """The rolls that a test allows, where the table plays with a roll limit."""
    if not isinstance(medic.by, int):
        return medic.pool or 0
    sheet = world.characters[medic.by].sheet
    return int(getattr(sheet, medicine.attribute)) + sheet.medicine


def join(
    scene: Scene, id: int, kind: str, rule: ExtendedTest, medic: Roller, allowance: int
) -> list[Term]:
    """Opens the test, or goes on with it. Gives the Frustrated stacks of staff."""
    test = scene[id].tests.get(kind)
    if test is None or test.medic != medic:
        end(scene, id, kind, short="medic-replaced")
        target = rule.target(scene[id])
        scene.emit(
            TestOpened(**scene.on(id), kind=kind, medic=medic, target=target, allowance=allowance)
        )
    elif test.failed:
        scene.emit(PressedOn(**scene.on(id), kind=kind, medic=medic))
        if isinstance(medic, int):
            conditions.gain(scene, medic, FRUSTRATED)
    stacks = () if isinstance(medic, int) else scene[id].tests[kind].pressed_on
    return [Term(name=FRUSTRATED, dice=FRUSTRATION, entry=entry) for entry in stacks]


@contextmanager
def counting(scene: Scene, id: int, rule: ExtendedTest, roll: Roll) -> Iterator[None]:
    """Adds the roll's successes, lets the block settle what they cost, then checks the target."""
    kind = roll.check.purpose
    test = scene[id].tests[kind]
    successes, rolls = test.successes + roll.successes, test.rolls + 1
    scene.emit(
        TestProgressed(
            **scene.on(id),
            kind=kind,
            successes=successes,
            target=test.target,
            rolls=rolls,
            failed=not roll.successes,
        )
    )
    yield
    if successes >= test.target:
        conditions.resolve(scene, id, rule.condition, "treated")
    out_of_rolls = scene.settings.roll_limit == "pool" and rolls >= test.allowance
    if out_of_rolls and rule.condition in scene[id].conditions:
        end(scene, id, kind, short="roll-limit")


def stop(scene: Scene, id: int, kind: str, rule: ExtendedTest) -> None:
    test = scene[id].tests.get(kind)
    if test and test.failed and rule.one_try and isinstance(test.medic, int):
        scene.emit(MedicGaveUp(**scene.on(id), condition=rule.condition, medic=test.medic))
    end(scene, id, kind, short="medic-stopped")


def end(scene: Scene, id: int, kind: str, short: str | None) -> None:
    if kind in scene[id].tests:
        scene.emit(TestEnded(**scene.on(id), kind=kind, short=short))
