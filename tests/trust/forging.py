"""What somebody with a copy of the campaign and a database client could do to it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from ledger.store.rows import NO_HASH, SEALS, entry_hash, with_hash

# Entries 2 to 12.
STORY = """
add Bo --stamina 3
add Ana --medicine 3
injure Bo 4 lethal --note ambush
treat first-aid Bo --by Ana --successes 1
roll Ana 3 --dice 8,3,5
poison Ana moderate --every 1m
advance 3m --yes {resisted}
amend 4 --reason typo --yes -- injure Bo 3 lethal
note "The night ends."
undo
injure Bo 1 bashing
""".format(resisted="--roll Ana:resistance=4s " * 3)


def sql(table, script):
    """Runs statements on a campaign's file, with its guards dropped."""
    with closing(sqlite3.connect(table.location, isolation_level=None)) as file:
        for guard in ("no_update", "no_delete", "no_replace"):
            file.execute(f"DROP TRIGGER IF EXISTS {guard}")
        file.executescript(script)


def rewrite(table, rows):
    """Puts other rows in a campaign's file, and leaves no cache to give that away."""
    sql(table, "DELETE FROM stored_events; DELETE FROM stored_snapshots; DELETE FROM checkpoints")
    with closing(sqlite3.connect(table.location)) as file, file:
        file.executemany("INSERT INTO stored_events VALUES (?, ?, ?, ?)", rows)
    return table.location


def export_of(rows, path="forged.jsonl"):
    """An export of these rows, whose first line agrees with its last seal."""
    seal = json.loads([row for row in rows if row[0] == SEALS][-1][3])
    header = {"woundbook": 1, "receipt": f"{seal['entry']}-{seal['hash'][:32]}"}
    keys = ("aggregate", "version", "topic", "payload")
    lines = [dict(zip(keys, (*row[:3], row[3].decode()), strict=True)) for row in rows]
    Path(path).write_text("".join(f"{json.dumps(line)}\n" for line in [header, *lines]))
    return path


def resealed(rows):
    """The rows with no gap in their versions, and every hash worked out again."""
    done, entry, versions, hash = [], [], {}, NO_HASH
    for stream, _, topic, payload in rows:
        versions[stream] = versions.get(stream, 0) + 1
        row = (stream, versions[stream], topic, payload)
        if stream == SEALS:
            hash = entry_hash(hash, entry, row)
            done += [*entry, (*row[:3], with_hash(payload, hash))]
            entry = []
        else:
            entry.append(row)
    return done


def index_of(rows, topic, entry):
    return next(
        index
        for index, row in enumerate(rows)
        if row[2] == f"{topic}.v1" and json.loads(row[3])["entry"] == entry
    )


def edited(rows, topic, entry, old, new):
    index = index_of(rows, topic, entry)
    *place, payload = rows[index]
    assert old.encode() in payload, payload
    return [
        *rows[:index],
        (*place, payload.replace(old.encode(), new.encode())),
        *rows[index + 1 :],
    ]


def without(rows, topic, entry):
    index = index_of(rows, topic, entry)
    return rows[:index] + rows[index + 1 :]


def faults(table, *words):
    """What `verify` finds, having checked that it failed and that each fault shows both sides."""
    result = table.run(["verify", *words, "--json"])
    assert result.exit_code == 1, result.output
    found = json.loads(result.stdout)["faults"]
    assert all("" != fault["expected"] != fault["found"] != "" for fault in found), found
    return found


def checks(found):
    return {(fault["entry"], fault["check"]) for fault in found}
