import pytest

from tests.players.conftest import book, browser  # noqa: F401
from tests.server.client import Site
from tests.store.conftest import anywhere, nowhere  # noqa: F401

PARTY = """
    add Bo --stamina 3 --dexterity 3 --medicine 2
    add Tess
    add Dracula --npc
"""


@pytest.fixture
def site(book, table):  # noqa: F811
    with Site(book, table.location) as site:
        site.play(PARTY)
        yield site
