import pytest

from ledger.application import caching
from ledger.store import postgres as postgres_store
from ledger.store import sqlite
from tests import postgres
from tests.table import Table


@pytest.fixture
def short_waits(monkeypatch):
    """For a test in which a lock is never released."""
    for module in (sqlite, postgres_store):
        monkeypatch.setattr(module, "LOCK_SECONDS", 0.1)
    monkeypatch.setattr("eventsourcing.utils.sleep", lambda seconds: None)


@pytest.fixture
def frequent_caches(monkeypatch):
    """So that a few entries make snapshots and checkpoints, and every reader wants to save one."""
    monkeypatch.setattr(caching, "SNAPSHOT_EVERY", 5)
    monkeypatch.setattr(caching, "CHECKPOINT_EVERY", 7)
    monkeypatch.setattr(caching, "LARGE", 1500)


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
