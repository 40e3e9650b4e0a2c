"""The live server, with 20 pages open. Its use of CPU and memory is read from Linux's /proc."""

import json
import os
import re
import subprocess
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from tests.bench.measure import Cost, heading, in_rounds, milliseconds, once, row

PAGES = 20
IDLE_SECONDS = 20


def measure_server(book, floor):
    with ExitStack() as cleanup:

        def start(line, **streams):
            process = cleanup.enter_context(subprocess.Popen(book.command(line), **streams))
            cleanup.callback(process.kill)
            return process

        def get(link):
            address = urlsplit(link)
            connection = cleanup.enter_context(closing(HTTPConnection(address.netloc, timeout=120)))
            connection.request("GET", address.path)
            if (response := connection.getresponse()).status != 200:
                raise SystemExit(f"The server answered {response.status}.")
            return response

        server = start("serve --port 0 --json", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        ready = json.loads(server.stdout.readline())
        links = [*ready["players"].values(), ready["table"]]
        pages = [get(f"{link}/events") for link in islice(cycle(links), PAGES)]
        prompt = start("play", stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)

        def seconds_to_reach_all(line, words):
            began = time.perf_counter()
            print(line, file=prompt.stdin, flush=True)
            for page in pages:
                while words.encode() not in _next_event(page):
                    pass
            return time.perf_counter() - began

        labels = (f"check{n}x" for n in range(1000))

        def one_round():
            yield "floor", once(floor)
            label = next(labels)
            yield "entry", Cost(seconds_to_reach_all(f"roll Bo 3 --for {label}", label))

        seconds_to_reach_all("roll Bo 3 --for ready", "ready")
        costs = in_rounds(25, one_round)
        page = get(links[0]).read()
        files = re.findall(r'(?:src|href)="([^"]+\.(?:css|js))"', page.decode())
        size = len(page) + sum(len(get(urljoin(links[0], file)).read()) for file in files)
        before = _cpu_seconds(server.pid)
        time.sleep(IDLE_SECONDS)
        share = (_cpu_seconds(server.pid) - before) / IDLE_SECONDS
        idle = Cost(0, _megabytes(server.pid))
        get(f"{links[0]}/chart").read()
        after_chart = Cost(0, _megabytes(server.pid))

    heading(f"`serve` at 100,000 events, over the floor of {milliseconds(costs['floor'])}:")
    row(f"a line in `play`, until {PAGES} pages have it", costs["entry"], costs["floor"], 1)
    row(f"idle, with {PAGES} pages open", [idle], most_megabytes=120)
    row("the same, once the chart was fetched", [after_chart], most_megabytes=120)
    print(f"\nIdle, it uses {share:.1%} of a core (target 2%{', missed' * (share > 0.02)}).")
    print(f"The first load is {size / 1000:.0f} KB (target 100{', missed' * (size > 100_000)}).")


def _next_event(page):
    event = b""
    while (line := page.readline()).strip():
        event += line
    if not line:
        raise SystemExit("A stream ended.")
    return event


def _cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _megabytes(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
