"""A new command is two source files: the two examples of docs/architecture.md."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_a_command_from_two_files_works_everywhere(tmp_path):
    for package in ("ledger", "projections"):
        shutil.copytree(ROOT / package, tmp_path / package)
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    files = re.findall(r"^```py\n# (ledger/\S+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert len(files) == 2
    for name, source in files:
        (tmp_path / name).write_text(source, "utf-8")

    def woundbook(*words, lines=""):
        command, env = [sys.executable, "-m", "ledger", *words], os.environ | {"PYTHONPATH": "."}
        return subprocess.check_output(command, input=lines, text=True, env=env)

    woundbook("init")
    woundbook("run", "-", lines="add Bo\nadd Cy\nfall Bo --metres 9")
    assert "Cy takes 2 bashing" in woundbook("fall", "cy", "--metres", "6")
    shown = woundbook("play", lines="undo\nlog\nstatus\nverify --rules\nhelp fall")
    assert "fall Bo --metres 9\n" in shown
    assert "~~fall Cy --metres 6~~" in shown
    assert "Bo [/][/][/][ ]" in shown
    assert "Cy [ ][ ]" in shown
    assert "no problems found" in shown
    woundbook("report", "-o", "chart.html")
    chart = Path("chart.html").read_text("utf-8")
    assert "takes 3 bashing" in chart
    assert "metres" not in chart
    assert re.search(r"How far the fall is.\s+\[required\]", shown)
