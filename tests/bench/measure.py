"""Times whole processes."""

import os
import subprocess
import time
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def once(command):
    """Its output goes down a pipe, as it would to a pager."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
        while process.stdout.read(2**16):
            pass
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def in_turns(commands, rounds):
    """Each one's seconds in each round. In turns, so that a busy moment slows all alike."""
    seconds = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            seconds[name].append(once(command).seconds)
    return seconds


def ratio(seconds, base):
    """Round by round, since a machine's pace drifts from one minute to the next."""
    return f"{median(s / b for s, b in zip(seconds, base, strict=True)):.2f}"
