"""Commands about the campaign as a whole."""

from ledger.domain import commands
from ledger.domain.campaign import FORMAT
from ledger.domain.context import ClockTarget, DecisionContext
from ledger.domain.events.campaign import CampaignStarted, Noted, SettingChanged
from ledger.errors import Refused
from ledger.rules.settings import Settings


def init(context: DecisionContext, command: commands.Init) -> None:
    if context.entry != 1:
        raise Refused("This campaign has begun already.", "Start another in a new file.")
    context.emit(
        CampaignStarted(
            **context.on_campaign(),
            format=FORMAT,
            title=command.title or "",
            start=command.start,
            settings=Settings(),
        )
    )


def set_rule(context: DecisionContext, command: commands.SetRule) -> None:
    context.emit(
        SettingChanged(**context.on_campaign(), setting=command.setting, value=command.value)
    )
    # A setting can change what anyone is healing, or qualifies for.
    context.changed.update(dict.fromkeys(context.state.campaign.roster))


def note(context: DecisionContext, command: commands.Note) -> None:
    context.emit(Noted(**context.on_campaign(), text=command.text))


def advance(context: DecisionContext, command: commands.Advance) -> ClockTarget:
    end = context.now + command.seconds
    return ClockTarget(lambda: end if context.now < end else None)
