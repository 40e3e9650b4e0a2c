"""What all treatments share: each begins, and then lands (is rolled) or is called off."""

from importlib import import_module

from ledger.domain import commands
from ledger.domain.causes import describe_cause
from ledger.domain.character import Character
from ledger.domain.context import ClockTarget, DecisionContext
from ledger.domain.events.treatment import TreatmentBegun, TreatmentCalledOff, TreatmentLanded
from ledger.domain.procedures import actions, extended_test, sheet
from ledger.domain.procedures.procedure import Procedure
from ledger.domain.rolls import Check, Roller
from ledger.errors import Refused
from ledger.rules.tables import TREATMENTS

PROCEDURES: dict[str, Procedure] = {
    kind: import_module(f"{__package__}.{kind.replace('-', '_')}").PROCEDURE for kind in TREATMENTS
}


def begin(context: DecisionContext, command: commands.Treat) -> ClockTarget | None:
    character, kind = context.living(command.character), command.kind
    medic = None if command.medic.by is None else actions.actor(context, command.medic.by)
    _check_patient(context, character, command)
    _check_medic(context, medic, command)
    PROCEDURES[kind].begin(context, character.id, command.medic.roller)
    check = _make_check(context, character.id, medic, command)
    under_way = [
        t for other in context.state.characters.values() for t in other.treatments.values()
    ]
    context.emit(
        TreatmentBegun(
            **context.on(character.id),
            check=check,
            kept=context.dice.keep(check, context),
            boon=command.boon,
            order=1 + max((treatment.order for treatment in under_way), default=0),
            takes=PROCEDURES[kind].takes(context[character.id], check.roller),
            repeat=kind == "first-aid" and character.first_aided,
        )
    )
    return None if command.begin else _until_landed(context, character.id, kind)


def _check_patient(context: DecisionContext, character: Character, command: commands.Treat) -> None:
    procedure, title = PROCEDURES[command.kind], TREATMENTS[command.kind].title
    if objection := procedure.objection(character, context.settings):
        raise Refused(
            f"{describe_cause(objection.cause, character.name)}, so there is no {title}.",
            objection.hint,
            objection.code,
        )
    if command.kind in character.treatments:
        raise Refused(
            f"{character.name} has {title} under way already.",
            "Advance the clock until it is rolled, or stop it.",
            "under-way",
        )
    if procedure.test:
        extended_test.check_medic(context, character.id, procedure.test, command.medic.roller)


def _check_medic(
    context: DecisionContext, medic: Character | None, command: commands.Treat
) -> None:
    if medic is None:
        if command.willpower or command.boon == "willpower":
            raise Refused(
                "Staff have no Willpower.", "Leave it out, or name a character as the medic."
            )
        return
    if command.willpower:
        sheet.check_willpower(medic, 1)
    for patient in context.state.characters.values():
        for kind, other in patient.treatments.items():
            if other.check.roller == medic.id and "crisis" not in (kind, command.kind):
                raise Refused(
                    f"{medic.name} is busy giving {TREATMENTS[kind].title} to {patient.name}.",
                    "Advance the clock until it is rolled, or name another medic.",
                    "medic-busy",
                )


def _make_check(
    context: DecisionContext, id: int, medic: Character | None, command: commands.Treat
) -> Check:
    kind, medicine, roller = command.kind, TREATMENTS[command.kind], command.medic.roller
    stacks = []
    if test := PROCEDURES[kind].test:
        allowance = extended_test.allowance(context.state, command.medic, medicine)
        stacks = extended_test.join(context, id, kind, test, roller, allowance)
    medic = medic and context[medic.id]  # pressing on may have added Frustrated
    terms = actions.medic_terms(command.medic, medic, medicine, id, context.settings, context.entry)
    if medic:
        if command.willpower:
            terms.append(actions.willpower_dice(context, medic.id))
        actions.clear_frustrated(context, medic.id)
    return Check(
        purpose=kind,
        roller=roller,
        patient=id,
        terms=(*terms, *stacks),
        again=command.again,
        rote=command.rote,
        begun=context.entry,
    )


def _until_landed(context: DecisionContext, id: int, kind: str) -> ClockTarget:
    def until() -> int | None:
        treatment = context[id].treatments.get(kind)
        return treatment.lands_at if treatment else None

    def cut_short() -> str | None:
        for event in context.events:
            if type(event) is TreatmentCalledOff and (event.character, event.kind) == (id, kind):
                title, cause = TREATMENTS[kind].title, describe_cause(event.cause)
                return f"The {title} on {context[id].name} was called off: {cause}."
        return None

    return ClockTarget(until, cut_short, patient=id)


def land(context: DecisionContext, id: int, kind: str) -> None:
    treatment = context[id].treatments[kind]
    context.emit(TreatmentLanded(**context.on(id), kind=kind, begun=treatment.check.begun or 0))
    PROCEDURES[kind].land(context, id, treatment, context.roll(id, treatment.check, treatment.kept))


def stop(context: DecisionContext, command: commands.StopTreatment) -> None:
    character, kind = context.living(command.character), command.kind
    if kind not in character.treatments and kind not in character.tests:
        raise Refused(
            f"{character.name} has no {TREATMENTS[kind].title} to stop.",
            "The status shows what is under way.",
            "status",
        )
    if kind in character.treatments:
        context.emit(
            TreatmentCalledOff(**context.on(character.id), kind=kind, cause="medic-stopped")
        )
    if test := PROCEDURES[kind].test:
        extended_test.stop(context, character.id, kind, test)


def review(context: DecisionContext, id: int) -> None:
    """Calls off the treatments, and ends the tests, that cannot go on."""
    character = context[id]
    for kind, treatment in character.treatments.items():
        medic = treatment.check.roller
        if cause := _objection(context, character, kind) or _medic_down(context, medic):
            context.emit(TreatmentCalledOff(**context.on(id), kind=kind, cause=cause))
    for kind, test in character.tests.items():
        if _objection(context, character, kind):
            extended_test.end(context, id, kind, short=None)
        elif cause := _medic_down(context, test.medic):
            extended_test.end(context, id, kind, short=cause)


def _objection(context: DecisionContext, character: Character, kind: str) -> str | None:
    if character.dead:
        return "patient-dead"
    objection = PROCEDURES[kind].objection(character, context.settings)
    return objection.cause if objection else None


def _medic_down(context: DecisionContext, medic: Roller) -> str | None:
    if isinstance(medic, int) and context[medic].down:
        return "medic-dead" if context[medic].dead else "medic-dying"
    return None
