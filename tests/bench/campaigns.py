"""Builds campaigns of a given size, through the installed command alone."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

WOUNDBOOK = str(Path(sys.executable).with_name("woundbook"))
PATIENTS = ("Bo", "Cy", "Di", "Eli")
PARTY = [
    "add Ana --dexterity 3 --medicine 3",
    *(f"add {name} --stamina 3" for name in PATIENTS),
    "injure Bo 2 lethal",  # entry 7, which the benchmark amends
    "recover Bo --fully",
]
# Each ends with the patient healed, whatever the ledger throws, so that no line is ever refused.
EPISODES = [
    """injure {0} 3 lethal
    roll {0} 5 --for dodge
    treat first-aid {0} --by Ana --with field-kit
    activity {0} bed-rest
    care begin {0} --staff nurses
    recover {0} --fully
    activity {0} light""",
    """injure {0} 4 bashing
    advance 2 turns
    injure {0} 1 lethal
    note a brawl
    recover {0} --fully""",
    """injure {0} 8 lethal
    treat dying {0} --by Ana --successes 0
    treat dying {0} --by Ana --successes 8
    treat emergency {0} --staff hospital --successes 4
    roll Ana 4
    recover {0} --fully""",
    """poison {0} moderate
    treat poison {0} --by Ana --dice 8,9,1,2,3,4
    injure {0} 1 bashing
    advance 1h
    injure {0} 1 bashing
    recover {0} --fully""",
    """injure {0} 2 lethal
    treat first-aid {0} --staff doctor
    willpower {0} --gain 1
    recover {0} --fully""",
]


def woundbook(path, *words, input=None):
    command = [WOUNDBOOK, "-f", str(path), *words]
    subprocess.run(command, input=input, text=True, stdout=subprocess.DEVNULL, check=True)


def count(path, what):
    only = "WHERE originator_id = 'seals'" if what == "entries" else ""
    with closing(sqlite3.connect(path)) as database:
        return database.execute(f"SELECT count(*) FROM stored_events {only}").fetchone()[0]


def build(path, size, what="events"):
    """At least that many events or entries, with a mistake undone now and then."""
    woundbook(path, "init")
    woundbook(path, "run", "-", input="\n".join(PARTY))
    episodes = (text.format(name) for text, name in zip(cycle(EPISODES), cycle(PATIENTS)))
    while (missing := size - count(path, what)) > 0:
        batch = max(1, min(1000, missing // (60 if what == "events" else 7)))
        woundbook(path, "run", "-", input="\n".join(islice(episodes, batch)))
        if batch > 1:
            woundbook(path, "injure", "Bo", "1", "aggravated")
            woundbook(path, "undo")
    return path
