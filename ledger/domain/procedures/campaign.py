"""Commands about the campaign as a whole."""

from ledger.domain import commands
from ledger.domain.campaign import FORMAT
from ledger.domain.events.campaign import CampaignStarted, Noted, SettingChanged
from ledger.domain.scene import Scene, Wait
from ledger.errors import Refused
from ledger.rules.settings import Settings


def init(scene: Scene, command: commands.Init) -> None:
    if scene.entry != 1:
        raise Refused("This campaign has begun already.", "Start another in a new file.")
    scene.emit(
        CampaignStarted(
            **scene.stamp(),
            format=FORMAT,
            title=command.title or "",
            start=command.start,
            settings=Settings(),
        )
    )


def set_rule(scene: Scene, command: commands.SetRule) -> None:
    scene.emit(SettingChanged(**scene.stamp(), setting=command.setting, value=command.value))
    # A setting can change what anyone is healing, or qualifies for.
    scene.touched.update(dict.fromkeys(scene.world.campaign.roster))


def note(scene: Scene, command: commands.Note) -> None:
    scene.emit(Noted(**scene.stamp(), text=command.text))


def advance(scene: Scene, command: commands.Advance) -> Wait:
    end = scene.now + command.seconds
    return Wait(lambda: end if scene.now < end else None)
