import pytest

from tests import postgres
from tests.table import Table


@pytest.fixture(params=["sqlite", "postgresql"])
def nowhere(request, tmp_path):
    """A place with no campaign yet. A test that uses it runs once on each database."""
    if request.param == "sqlite":
        return Table(tmp_path / "new.woundbook")
    return Table(postgres.server().new_campaign())


@pytest.fixture
def anywhere(nowhere):
    """A new campaign, on each database in turn."""
    return nowhere.play("init")
