import re
from pathlib import Path

from ledger.domain.commands import COMMANDS
from ledger.domain.corrections import CORRECTIONS
from ledger.domain.events.topics import EVENTS
from ledger.domain.verifiable_dice import DICE_COMMANDS

PAGE = Path(__file__).parents[2] / "docs" / "format.md"


def test_the_manual_lists_every_stored_name_and_no_other():
    events = PAGE.read_text("utf-8").partition("## Events")[2].partition("## Versions")[0]
    named = set(re.findall(r"`([\w-]+\.v\d+)`", events))
    assert named == {
        *EVENTS,
        *COMMANDS,
        *CORRECTIONS,
        *DICE_COMMANDS,
    }
