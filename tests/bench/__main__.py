import compileall
import shutil
import sys
from pathlib import Path
from statistics import median

from tests.bench.campaigns import WOUNDBOOK, build, count, woundbook
from tests.bench.measure import in_turns, once, ratio

FOLDER = Path(".bench")
FLOOR = [
    sys.executable,
    "-c",
    "import click, eventsourcing.application, pydantic\nclass Model(pydantic.BaseModel): n: int",
]
SCAN = """import json, sqlite3, sys
for row in sqlite3.connect(sys.argv[1]).execute("SELECT * FROM stored_events ORDER BY rowid"):
    json.loads(row[3])"""
# In this order each round leaves Bo unchanged.
COMMANDS = {
    "status": "status",
    "log": "log",
    "injure": "injure Bo 2 lethal",
    "treat": "treat first-aid Bo --by Ana",
    "audit": "audit 8.1",
    "undo": "undo",
    "undo again": "undo",
}
SIZES = (100, 1_000, 100_000, int(sys.argv[1]) if sys.argv[1:] else 1_000_000)


def command(path, words):
    return [WOUNDBOOK, "-f", path, *words.split()]


def row(label, *cells):
    print(f"{label:<24}" + "".join(f"{cell:>11}" for cell in cells), flush=True)


def commands(campaigns):
    runs = {}
    for name, words in COMMANDS.items():
        runs[name, "floor"] = FLOOR
        runs |= {(name, size): command(path, words) for size, path in campaigns.items()}
    costs = in_turns(runs, rounds=31)
    floor = median(costs["status", "floor"])
    print(f"\nA whole command, over the import floor of {floor * 1000:.0f} ms")
    row("events", *(f"{size:,}" for size in SIZES), "last/1,000")
    for name in list(COMMANDS)[:-1]:
        ratios = (ratio(costs[name, size], costs[name, "floor"]) for size in SIZES)
        row(name, *ratios, ratio(costs[name, SIZES[-1]], costs[name, 1_000]))


def passes(campaigns):
    large, smaller = campaigns[SIZES[-1]], campaigns[SIZES[-2]]
    runs = {name: command(large, name) for name in ("rebuild", "verify")}
    costs = in_turns({"scan": [sys.executable, "-c", SCAN, large], **runs}, rounds=3)
    print(f"\nA whole pass, over a bare scan of {median(costs['scan']):.1f} s")
    for name in runs:
        row(name, ratio(costs[name], costs["scan"]))
    print("\nPeak memory in MB")
    row("events", *(f"{size:,}" for size in SIZES[-2:]))
    for words in ("rebuild", "verify", "export -o {}.jsonl", "replay"):
        peaks = (once(command(p, words.format(p))).megabytes for p in (smaller, large))
        row(words.split()[0], *(f"{peak:.0f}" for peak in peaks))


def heavy_commands():
    path = build(FOLDER / "entries.woundbook", 5000, "entries")
    woundbook(path, "add", "Fay", "--stamina", "5", "--extra-health", "5")
    for type in ("aggravated", "lethal", "bashing"):
        woundbook(path, "injure", "Fay", "5", type)
    runs = {
        "plain": "note plain",
        "amend the first injury": "amend 7 --reason typo --yes -- injure Bo 1 lethal",
        "undo that amendment": "undo",
        "forecast of 15 boxes": "forecast Fay",
    }
    before = count(path, "events")
    once(command(path, runs["amend the first injury"]))
    stored = count(path, "events") - before
    woundbook(path, "undo")
    costs = in_turns({name: command(path, words) for name, words in runs.items()}, rounds=9)
    print(f"\nAt 5,000 entries, over a plain command of {median(costs['plain']) * 1000:.0f} ms")
    for name in list(runs)[1:]:
        row(name, ratio(costs[name], costs["plain"]))
    print(f"The amendment stored {stored} events, in a campaign of {before:,}.")


def main():
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    for package in ("ledger", "projections"):  # as an install would, and as the floor's were
        compileall.compile_dir(package, quiet=1)
    campaigns = {}
    for size in SIZES:
        print(f"Building a campaign of {size:,} events...", flush=True)
        campaigns[size] = build(FOLDER / f"{size}.woundbook", size)
    commands(campaigns)
    passes(campaigns)
    heavy_commands()
    shutil.rmtree(FOLDER)


if __name__ == "__main__":
    main()
