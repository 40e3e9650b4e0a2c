"""A player's view of verifiable dice. The formula here uses only `hashlib`."""

import hashlib
import json
import random
import secrets
import shutil
from itertools import count, islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.api import Recover, Woundbook
from tests.corrections.random_campaign import RandomCampaign
from tests.table import Table, unwrapped
from tests.trust.forging import checks, edited, export_of, faults, index_of, resealed, rewrite

CORRECTIONS = ("undo", "redo", "void", "reinstate", "amend", "amend", "insert")


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def dice_of(text):
    while True:
        text = sha256(text)
        yield from (int(digit) or 10 for digit in text if digit in "0123456789")


def first_dice(text, dice):
    return list(islice(dice_of(text), dice))


def rolls(table):
    return {roll["id"]: roll for roll in table.json("rolls")["rolls"]}


@pytest.fixture(autouse=True)
def same_secrets_on_every_run(monkeypatch):
    source = random.Random(1)
    monkeypatch.setattr(secrets, "token_hex", lambda size: source.randbytes(size).hex())


@pytest.fixture
def committed(table):
    """Bo is character 2 and Ana 3. The next entry is 6."""
    return table.play("add Bo --stamina 3\nadd Ana --medicine 3\ndice commit\ndice seed zubr")


def test_revealed_dice_can_be_checked_with_only_hashlib(anywhere):
    anywhere.play("add Bo --stamina 3\nadd Ana --medicine 3\nroll Bo 3")
    commitment = anywhere.json("dice commit")["commitment"]
    anywhere.play("""
        roll Bo 2
        dice seed zubr
        roll Bo 90 --again 8 --rote
        undo
        roll Bo 4 --dice 1,2,3,4
        roll Ana 3
        injure Bo 2 lethal
        treat first-aid Bo --by Ana
        dice seed Ab2
        roll Bo 0
    """)
    assert [roll["proofs"] for roll in rolls(anywhere).values()] == [[]] * 7
    secret = anywhere.json("dice reveal")["secret"]
    anywhere.ok("roll Bo 3")
    assert (len(secret), sha256(secret)) == (64, commitment)
    texts = {
        "6.1": f"{secret}::2:free:1",
        "8.1": f"{secret}:zubr:2:free:2",
        "11.1": f"{secret}:zubr:3:free:1",
        "13.1": f"{secret}:zubr:2:first-aid:1",
        "15.1": f"{secret}:ab2:2:free:3",
    }
    found = rolls(anywhere)
    assert {id: roll["proofs"] for id, roll in found.items() if roll["proofs"]} == {
        id: [text] for id, text in texts.items()
    }
    for id, text in texts.items():
        assert found[id]["faces"] == first_dice(text, len(found[id]["faces"]))
    assert texts["13.1"] in anywhere.ok("audit 13.1")
    verdict = anywhere.json("verify --rules")
    assert ("the dice" in verdict["checks"], verdict["unrevealed"]) == (True, [])


def test_the_count_goes_on_past_checkpoints_and_starts_again_at_a_commit(committed):
    committed.ok("run -", input="roll Bo 1\n" * 70)
    committed.play(
        "roll Bo 1\nrebuild\nroll Bo 1\ndice reveal\ndice commit\nroll Bo 1\ndice reveal"
    )
    ends = [roll["proofs"][0][64:] for roll in rolls(committed).values()]
    assert ends == [*(f":zubr:2:free:{number}" for number in range(1, 73)), "::2:free:1"]
    committed.ok("verify")


def test_a_copy_and_a_backup_throw_the_same_dice(committed, nowhere):
    committed.ok(["backup", nowhere.location])
    nowhere.ok("backup back")
    tables = [committed, nowhere, Table("back"), Table(shutil.copy(committed.location, "copy"))]
    assert len({str(table.json("roll Bo 30")["rolls"][0]["faces"]) for table in tables}) == 1


def test_cancelling_after_seeing_the_care_roll_gives_the_same_care_roll_again(committed):
    def cancel_at_healing(roll):
        if roll.purpose == "healing":
            pools.append(roll.arithmetic)
            raise KeyboardInterrupt

    pools = []
    committed.play("injure Bo 2 lethal\ncare begin Bo --staff doctor --pool 40")
    with Woundbook.open(committed.location) as book:
        for _ in range(5):
            with pytest.raises(KeyboardInterrupt):
                book.record(Recover(character="Bo"), ask=cancel_at_healing)
    assert (len(pools), len(set(pools))) == (5, 1)
    committed.play("recover Bo\ndice reveal")
    assert rolls(committed)["9.1"]["proofs"][0].endswith(":2:care:1")


def test_the_dice_that_a_correction_adds_have_a_proof_of_their_own(committed):
    committed.play("""
        roll Bo 3 --again none
        dice seed later
        amend 6 --reason bigger --yes -- roll Bo 5 --again none
        amend 6 --reason smaller --yes -- roll Bo 1 --again none
        amend 6 --reason biggest --yes -- roll Bo 6 --again none
        roll Bo 1
    """)
    secret, found = committed.json("dice reveal")["secret"], rolls(committed)
    texts = [f"{secret}:{end}" for end in ("zubr:2:free:1", "later:2:free:2", "later:2:free:3")]
    assert found["10.1"]["proofs"] == texts
    added = zip(texts, (3, 2, 1), strict=True)
    assert found["10.1"]["faces"] == [face for each in added for face in first_dice(*each)]
    assert found["11.1"]["proofs"] == [f"{secret}:later:2:free:4"]
    committed.ok("verify --rules")


def test_the_secret_is_shown_nowhere_until_it_is_revealed(anywhere):
    said = anywhere.ok("dice commit") + anywhere.ok("add Bo") + anywhere.ok("roll Bo 3")
    for line in ("dice seed word", "log", "replay", "rolls", "audit 2", "audit 4.1", "verify"):
        said += anywhere.ok(line) + json.dumps(anywhere.json(line))
    said += anywhere.ok("recap") + anywhere.refused("dice commit") + repr(anywhere.rows())
    files = ("all.jsonl", "all.csv", "all.html")
    anywhere.play("export -o {}\nexport -o {}\nreport --all -o {}".format(*files))
    said += "".join(Path(name).read_text("utf-8") for name in files)
    shown = anywhere.ok("dice reveal")
    [secret] = (line for line in shown.splitlines() if len(line) == 64 and " " not in line)
    assert (secret in said, sha256(secret) in said) == (False, True)


def test_a_restored_export_asks_for_a_new_commit_at_the_first_throw(committed):
    committed.play("roll Bo 3\nexport -o all.jsonl")
    copy = Table("copy").play("restore all.jsonl\ninjure Bo 1 lethal\nroll Bo 1 --dice 4")
    for line in ("roll Bo 3", "dice reveal", "amend 6 --reason more --yes -- roll Bo 9"):
        message = copy.refused(line)
        assert ("lacks the secret" in message, "woundbook dice commit" in message) == (True, True)
    copy.play("dice commit\nroll Bo 3\ndice reveal")
    assert [each["entry"] for each in copy.json("verify")["unrevealed"]] == [4]
    assert "entry 4 was never revealed" in unwrapped(copy.ok("verify all.jsonl"))


def test_the_commands_come_in_order(table):
    for line in ("dice seed word", "dice reveal"):
        assert "woundbook dice commit" in table.refused(line)
    commitment = table.json("dice commit")["commitment"]
    assert commitment in table.refused("dice commit")
    assert "one word" in table.refused(["dice", "seed", " "], 2)
    table.play("dice reveal\n! dice reveal\n! dice seed word\ndice commit")


def test_no_correction_changes_these_entries(committed):
    for line in ("undo 4", "undo 5", "amend 5", "insert --before 5", "move 5 --before 3"):
        rest = " -- note other" if line[0] in "ai" else ""
        assert "dice" in committed.refused(f"{line} --reason no --yes{rest}")
    committed.play("""
        injure Bo 2 lethal
        dice seed again
        undo
        = Bo 0/0/0
        dice seed more
        redo
        = Bo 0/2/0
        undo 3-6 --reason all --yes
        amend 2 --reason typo --yes -- add Bo --stamina 4
        roll Bo 3
        dice reveal
        verify --rules
    """)
    log = committed.json("log")["entries"]
    assert [each["entry"] for each in log if each["voided"]] == [3, 6]
    assert [each["command"] for each in log[3:5]] == ["dice commit", "dice seed zubr"]
    assert rolls(committed)["13.1"]["proofs"][0].endswith(":more:2:free:1")


def with_another_first_face(rows, topic, entry):
    payload = rows[index_of(rows, topic, entry)][3].decode()
    face = int(payload.partition('"throw":{"dice":[[')[2].partition("]")[0])
    return edited(rows, topic, entry, f'"dice":[[{face}]', f'"dice":[[{face % 7 + 1}]')


def without_throw(rows, entry):
    index = index_of(rows, "dice-thrown", entry)
    return rows[:index] + rows[index + 1 :]


FORGERIES = {
    "a die": (6, lambda rows: with_another_first_face(rows, "rolled", 6)),
    "a reused die": (8, lambda rows: with_another_first_face(rows, "slot-retold", 8)),
    "a die with no throw": (7, lambda rows: without_throw(rows, 7)),
    "the successes": (6, lambda rows: edited(rows, "rolled", 6, '"successes":', '"successes":1')),
    "the count": (7, lambda rows: edited(rows, "dice-thrown", 7, '"number":1', '"number":2')),
    "the seed": (5, lambda rows: edited(rows, "dice-seeded", 5, "zubr", "other")),
    "the secret": (9, lambda rows: edited(rows, "dice-revealed", 9, '"secret":"', '"secret":"0')),
}


@pytest.mark.parametrize(("entry", "forge"), FORGERIES.values(), ids=FORGERIES)
def test_a_forgery_with_a_recomputed_chain_fails_verify(committed, entry, forge):
    committed.play("""
        roll Bo 5 --again none
        roll Ana 2
        amend 6 --reason more --yes -- roll Bo 7 --again none
        dice reveal
    """)
    rows = committed.rows()
    committed.ok(["verify", export_of(resealed(rows))])
    forged = resealed(forge(rows))
    for file in (export_of(forged), rewrite(committed, forged)):
        assert (entry, "dice") in checks(faults(committed, file))


def test_honest_play_with_any_corrections_verifies():
    files = count()

    @settings(max_examples=settings().max_examples // 16)
    @given(st.integers(0, 10**6))
    def check(seed):
        campaign = RandomCampaign(f"{next(files)}.woundbook", seed)
        with campaign.book as book:
            campaign.play(8)
            for _ in range(2):
                book.commit_dice()
                for round in range(6):
                    campaign.play(2)
                    book.seed_dice(f"word{round}")
                    for way in campaign.rng.choices(CORRECTIONS, k=2):
                        campaign.correct(way)
                book.reveal_dice()
                campaign.correct("amend")
            assert book.verify().faults == []

    check()


def test_a_secret_roll_does_not_change_the_next_public_one(committed):
    committed.play("roll Bo 1 --secret\nroll Bo 4\ndice reveal\nverify")
    proofs = [roll["proofs"][0].split(":", 2)[2] for roll in rolls(committed).values()]
    assert proofs == ["2:secret-free:1", "2:free:1"]
