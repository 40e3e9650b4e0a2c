from pathlib import Path

import pytest

_, *CASES = Path(__file__).with_name("worked_cases.txt").read_text().split("\n== ")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.partition("\n")[0])
def test_worked_case(table, case):
    table.play(case.partition("\n")[2])
    assert table.json("verify --rules")["faults"] == []
