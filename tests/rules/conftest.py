import pytest

from tests.rules.game import Game

# Bo has Stamina 3 and 8 Health. Ana has 7 Health and 4 Willpower, and the pools tell the
# Attributes apart: 5 with Dexterity, 6 with Wits and 7 with Intelligence.
PATIENT_AND_MEDIC = """
    add Bo --stamina 3
    add Ana --dexterity 3 --wits 4 --intelligence 5 --medicine 2
"""


@pytest.fixture
def game():
    """A new campaign in memory, with nobody in it."""
    return Game()


@pytest.fixture
def play(game):
    """Plays a script in that campaign, with a patient and a medic."""
    return game.play(PATIENT_AND_MEDIC).play
