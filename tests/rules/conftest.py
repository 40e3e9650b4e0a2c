import pytest


@pytest.fixture
def play(table):
    """Plays a script with a patient and a medic at the table.

    Bo has Stamina 3 and 8 Health. Ana has 7 Health and 4 Willpower, and the pools tell the
    Attributes apart: 5 with Dexterity, 6 with Wits and 7 with Intelligence.
    """
    return table.play("""
        add Bo --stamina 3
        add Ana --dexterity 3 --wits 4 --intelligence 5 --medicine 2
    """).play
