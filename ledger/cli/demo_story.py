"""The story that `demo` plays. Every die is typed, so it always ends the same way."""

from datetime import datetime
from typing import NamedTuple

TITLE, START = "The Ferry Landing", datetime(2014, 3, 2, 21)


class Act(NamedTuple):
    caption: str
    unseen: str  # recorded first, as `run` would
    shown: str


ACTS = (
    Act(
        "A gunfight. Bo is down, and Ana works on her under fire.",
        """
        add Bo --stamina 3
        add Ana --dexterity 3 --wits 3 --intelligence 3 --resolve 3 --medicine 3
        add Cy --stamina 3 --quick-healer 2
        note Chapter 1: gunfire at the ferry landing
        injure Cy 4 lethal --note shotgun
        injure Bo 5 lethal --note rifle
        advance 2 turns
        injure Ana 2 bashing
        injure Bo 3 lethal --note "a second shot"
        """,
        "treat dying Bo --by Ana --penalty danger --dice 7,2",
    ),
    Act(
        "Ana presses on, and saves her. Bo's player wonders where two dice went.",
        """
        treat dying Bo --by Ana --with field-kit --willpower --dice 8,10,3,9,1,8,6,4,2,9
        treat dying Bo --by Ana --with field-kit --dice 9,8,4,8,2,5
        """,
        "audit 12.1",
    ),
    Act(
        "Surgery, and a week on the ward. Then someone finds an old mistake.",
        """
        note Chapter 2: St Brigid's
        advance 20m --roll Ana:healing=9,8
        treat emergency Bo --staff hospital --with facility --dice 8,2,9,4,1,6,3,7,5
        activity Bo Cy bed-rest
        care begin Bo --staff nurses --with typical-facility
        advance 3d --roll Cy:healing=3,8,5 --roll Cy:healing=2,7,8,6 \
            --roll Bo:care=2s --roll Bo:healing=8,4,1,6,9 --roll Bo:care=1s --roll Bo:healing=0s
        advance 4d --roll Cy:healing=1,5,8,3 --roll Bo:care=3s --roll Bo:healing=8,9,3,2,8,6,4
        """,
        'amend 6 --reason "3, not 4" --yes -- injure Cy 3 lethal',
    ),
    Act("When can Bo fight again?", "", "forecast Bo"),
    Act("Nothing stored was changed, and anyone can check that.", "", "verify --rules"),
)
