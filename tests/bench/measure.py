"""Times whole processes and lines at the prompt, and prints the ratios as a table."""

import os
import pty
import select
import subprocess
import termios
import time
from collections import defaultdict, deque
from contextlib import contextmanager
from statistics import median
from typing import NamedTuple

QUIET = 0.15  # seconds without output, after which the prompt has finished drawing


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0


def once(command):
    """Runs a process. Its output goes down a pipe, as it would to a pager."""
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        end = b"".join(deque(iter(lambda: process.stdout.read(2**16), b""), maxlen=2))
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}\n{end[-2000:].decode(errors='replace')}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def in_rounds(rounds, one_round):
    """Collects the (name, cost) pairs of each round. Taking turns lets a busy moment slow all."""
    costs = defaultdict(list)
    for _ in range(rounds):
        for name, cost in one_round():
            costs[name].append(cost)
    return costs


@contextmanager
def prompt(command):
    """Runs a process in an 80x24 terminal. Gives a function that enters a line and times it."""
    terminal, child = pty.openpty()
    termios.tcsetwinsize(child, (24, 80))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), child)
    environment = os.environ | {"TERM": "xterm"}

    def wait_for_output():
        """Gives the time of the last byte."""
        last = None
        while select.select([terminal], [], [], QUIET if last else 30)[0]:
            output, last = os.read(terminal, 2**16), time.perf_counter()
            if b"\x1b[6n" in output:  # it asks where the cursor is
                os.write(terminal, b"\x1b[8;1R")
        if last is None:
            raise SystemExit(f"no answer: {command}")
        return last

    def enter(line):
        os.write(terminal, line.encode())
        wait_for_output()
        start = time.perf_counter()
        os.write(terminal, b"\r")
        return Cost(wait_for_output() - start)

    with subprocess.Popen(command, env=environment, start_new_session=True, **streams) as process:
        try:
            wait_for_output()
            yield enter
        finally:
            process.kill()
            os.close(child)
            os.close(terminal)


def milliseconds(costs):
    return f"{median(cost.seconds for cost in costs) * 1000:,.0f} ms"


def heading(text):
    print(f"\n{text}\n\n| Work | Time | Target | Peak MB | Target |\n|---|---|---|---|---|")


def row(work, costs, base=None, target=None, most_megabytes=None):
    """Ratios are taken round by round, because a machine's speed drifts."""
    ratio = base and median(a.seconds / b.seconds for a, b in zip(costs, base, strict=True))
    peak = max(cost.megabytes for cost in costs)
    cells = [
        f"{ratio:.{3 if ratio < 0.1 else 2}f}" if ratio else "",
        _target(ratio, target),
        f"{peak:.0f}" if peak else "",
        _target(peak, most_megabytes),
    ]
    print(f"| {work} | {' | '.join(cells)} |", flush=True)


def _target(figure, most):
    return "" if most is None else f"{most}{', missed' if figure > most else ''}"
