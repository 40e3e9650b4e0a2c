"""The life of any treatment: it begins, and then it lands or is called off."""

from ledger.domain import commands
from ledger.domain.character import Character
from ledger.domain.events.treatment import TreatmentBegun, TreatmentCalledOff, TreatmentLanded
from ledger.domain.hindrances import worded
from ledger.domain.procedures import (
    actions,
    crisis,
    dying,
    emergency,
    extended_test,
    first_aid,
    poison,
    sheet,
)
from ledger.domain.procedures.procedure import Procedure
from ledger.domain.rolls import Check, Roller
from ledger.domain.scene import Scene, Wait
from ledger.errors import Refused
from ledger.rules.tables import TREATMENTS

PROCEDURES: dict[str, Procedure] = {
    "first-aid": first_aid.PROCEDURE,
    "dying": dying.PROCEDURE,
    "poison": poison.PROCEDURE,
    "emergency": emergency.PROCEDURE,
    "crisis": crisis.PROCEDURE,
}


def begin(scene: Scene, command: commands.Treat) -> Wait | None:
    her, kind = scene.living(command.character), command.kind
    medic = None if command.medic.by is None else actions.actor(scene, command.medic.by)
    _check_patient(scene, her, command)
    _check_medic(scene, medic, command)
    PROCEDURES[kind].begin(scene, her.id, command.medic.roller)
    check = _fix_pool(scene, her.id, medic, command)
    under_way = [t for other in scene.world.characters.values() for t in other.treatments.values()]
    scene.emit(
        TreatmentBegun(
            **scene.on(her.id),
            check=check,
            kept=scene.dice.keep(check, scene),
            boon=command.boon,
            order=1 + max((treatment.order for treatment in under_way), default=0),
            takes=PROCEDURES[kind].takes(scene[her.id], check.roller),
            repeat=kind == "first-aid" and her.first_aided,
        )
    )
    return None if command.begin else _wait(scene, her.id, kind)


def _check_patient(scene: Scene, her: Character, command: commands.Treat) -> None:
    procedure, title = PROCEDURES[command.kind], TREATMENTS[command.kind].title
    if objection := procedure.objection(her, scene.settings):
        raise Refused(
            f"{worded(objection.cause, her.name)}, so there is no {title}.", objection.hint
        )
    if command.kind in her.treatments:
        raise Refused(
            f"{her.name} has {title} under way already.",
            "Let it land with `woundbook advance next`, or use `woundbook treat stop`.",
        )
    if procedure.test:
        extended_test.check_medic(scene, her.id, procedure.test, command.medic.roller)


def _check_medic(scene: Scene, medic: Character | None, command: commands.Treat) -> None:
    if medic is None:
        if command.willpower or command.boon == "willpower":
            raise Refused(
                "Staff have no Willpower.", "Leave it out, or name a character with --by."
            )
        return
    if command.willpower:
        sheet.check_willpower(medic, 1)
    for patient in scene.world.characters.values():
        for kind, other in patient.treatments.items():
            if other.check.roller == medic.id and "crisis" not in (kind, command.kind):
                raise Refused(
                    f"{medic.name} is busy giving {TREATMENTS[kind].title} to {patient.name}.",
                    "Let it land with `woundbook advance next`, or name another medic.",
                )


def _fix_pool(scene: Scene, id: int, medic: Character | None, command: commands.Treat) -> Check:
    kind, medicine, roller = command.kind, TREATMENTS[command.kind], command.medic.roller
    stacks = []
    if test := PROCEDURES[kind].test:
        allowance = extended_test.allowance(scene.world, command.medic, medicine)
        stacks = extended_test.join(scene, id, kind, test, roller, allowance)
    medic = medic and scene[medic.id]  # pressing on has frustrated her
    terms = actions.medic_terms(command.medic, medic, medicine, id, scene.settings, scene.entry)
    if medic:
        if command.willpower:
            terms.append(actions.willpower_dice(scene, medic.id))
        actions.vent(scene, medic.id)
    return Check(
        purpose=kind,
        roller=roller,
        patient=id,
        terms=(*terms, *stacks),
        again=command.again,
        rote=command.rote,
        begun=scene.entry,
    )


def _wait(scene: Scene, id: int, kind: str) -> Wait:
    def until() -> int | None:
        treatment = scene[id].treatments.get(kind)
        return treatment.lands_at if treatment else None

    def cut_short() -> str | None:
        for fact in scene.facts:
            if type(fact) is TreatmentCalledOff and (fact.character, fact.kind) == (id, kind):
                title = TREATMENTS[kind].title
                return f"The {title} on {scene[id].name} was called off: {worded(fact.cause)}."
        return None

    return Wait(until, cut_short, patient=id)


def land(scene: Scene, id: int, kind: str) -> None:
    treatment = scene[id].treatments[kind]
    scene.emit(TreatmentLanded(**scene.on(id), kind=kind, begun=treatment.check.begun or 0))
    PROCEDURES[kind].land(scene, id, treatment, scene.roll(id, treatment.check, treatment.kept))


def stop(scene: Scene, command: commands.StopTreatment) -> None:
    her, kind = scene.living(command.character), command.kind
    if kind not in her.treatments and kind not in her.tests:
        raise Refused(
            f"{her.name} has no {TREATMENTS[kind].title} to stop.",
            "`woundbook status` shows what is under way.",
        )
    if kind in her.treatments:
        scene.emit(TreatmentCalledOff(**scene.on(her.id), kind=kind, cause="medic-stopped"))
    if test := PROCEDURES[kind].test:
        extended_test.stop(scene, her.id, kind, test)


def review(scene: Scene, id: int) -> None:
    """Calls off the treatments, and ends the tests, that cannot go on."""
    her = scene[id]
    for kind, treatment in her.treatments.items():
        if cause := _unfit(scene, her, kind) or _medic_down(scene, treatment.check.roller):
            scene.emit(TreatmentCalledOff(**scene.on(id), kind=kind, cause=cause))
    for kind, test in her.tests.items():
        if _unfit(scene, her, kind):
            extended_test.end(scene, id, kind, short=None)
        elif cause := _medic_down(scene, test.medic):
            extended_test.end(scene, id, kind, short=cause)


def _unfit(scene: Scene, her: Character, kind: str) -> str | None:
    if her.dead:
        return "patient-dead"
    objection = PROCEDURES[kind].objection(her, scene.settings)
    return objection.cause if objection else None


def _medic_down(scene: Scene, medic: Roller) -> str | None:
    if isinstance(medic, int) and scene[medic].down:
        return "medic-dead" if scene[medic].dead else "medic-dying"
    return None
