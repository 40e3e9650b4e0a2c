from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.table import Table, unwrapped

CLEAN = "name,stamina,extra-health,lethal\nBo,3,,2\nZoë Vale,4,1,0\n"
AS_ENTRIES = ["add Bo --stamina 3", "injure Bo 2 lethal"]
AS_ENTRIES += ['add "Zoë Vale" --stamina 4 --extra-health 1']

MARKDOWN = """
| **Name** | Stamina | Extra Health | Lethal |
|:---------|--------:|--------------|:------:|
| **Bo**   | \\*\\*\\*  |              | 2      |
| Zoë Vale | **4**   | 1            | 0      |
"""
SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "a sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "a byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "capitals": CLEAN.replace("name,stamina,extra-health", "NAME,Stamina,Extra Health"),
    "options as headings": CLEAN.replace("stamina,extra-health", "--stamina,extra_health"),
    "empty rows": "\n,,,\n" + CLEAN.replace("\n", "\n\n, ,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "a title": "The Night Shift; spring, 2014\n\n" + CLEAN,
    "a title that says name": "Name,The Night Shift\n" + CLEAN,
    "spaces": CLEAN.replace(",", " , "),
    "quotes": 'name;"stamina";"extra-health";"lethal"\n"Bo";"3";"";"2"\n"Zoë Vale";"4";"1";"0"',
    "decimals": "name;stamina;extra-health;lethal\nBo;3.0;;2,00\nZoë Vale;4.00;1,0;0.0",
    "other digits": CLEAN.replace("3,,2", "\uff13,,2.00E+00"),
    "dots": "name,stamina,extra-health,lethal\nBo,•••,○○○,● ●\nZoë Vale,●●●●○,•,",
    "another order": "lethal,extra-health,stamina,name\n2,,3,Bo\n,1,4,Zoë Vale",
    "stars and specialties": CLEAN.replace("3,,2", "***,-,2").replace("4,", "4 (Running),"),
    "a row of totals": CLEAN + "TOTAL:,7,1,2",
    "a code fence": f"```csv\n{CLEAN}```",
    "bars": CLEAN.replace(",", "|"),
    "Markdown": MARKDOWN,
    "Markdown in a fence": f"```\n{MARKDOWN}```",
    "Markdown in a page": f"# The party\n\nName, rank\n\n{MARKDOWN}\nLast updated in May.",
    "Markdown with no outer bars": MARKDOWN.replace("\n|", "\n").replace("|\n", "\n"),
    "short rows": CLEAN.replace("1,0", "1"),
    "a repeated header": CLEAN.replace("Zoë", CLEAN.split()[0] + "\nZoë"),
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
}


def saved(text, name="party.csv"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return f"import {name}"


def commands(table):
    return [entry["command"] for entry in table.json("log --all")["entries"][1:]]


@pytest.mark.parametrize("text", [CLEAN, *SAVED.values()], ids=["clean", *SAVED])
def test_however_it_is_saved_a_roster_gives_the_entries_that_one_would_type(table, text):
    table.ok(saved(text))
    assert commands(table) == commands(
        Table("typed.woundbook").play("\n".join(["init", *AS_ENTRIES]))
    )


@pytest.mark.parametrize("separator", ";\t")
def test_empty_columns_do_not_become_part_of_a_lone_name(table, separator):
    table.ok(saved("name,,\nBo,,".replace(",", separator)))
    assert table.character("Bo")["name"] == "Bo"


def test_every_option_of_add_is_a_column(table):
    sheet = {"stamina": 3, "dexterity": 4, "wits": 5, "intelligence": 6, "resolve": 7}
    sheet |= {"composure": 8, "medicine": 9, "size": 10, "extra_health": 1, "quick_healer": 2}
    sheet |= {"iron_stamina": 1}
    table.ok(saved(f"name,{','.join(sheet)}\nBo,{','.join(map(str, sheet.values()))}"))
    assert table.character("Bo")["sheet"] == sheet


@pytest.mark.parametrize(
    ("cells", "state", "said"),
    [
        ("3,2,1", "3/2/1", "1 aggravated, 2 lethal, 3 bashing"),
        ("1,5,1", "1/5/1", "1 aggravated, 5 lethal, 1 bashing"),
        (",6,1", "0/6/1 dying", "condition resolve Bo dying"),
        (",,7", "0/0/7 dead", "Bo is dead"),
    ],
)
def test_wounds_arrive_as_they_are_written(table, cells, state, said):
    assert said in unwrapped(table.ok(saved(f"name,bashing,lethal,aggravated\nBo,{cells}\nCy,,,")))
    table.play(f"= Bo {state}\n= Cy 0/0/0")
    assert table.json("verify --rules")["faults"] == []


def test_all_that_is_ignored_is_named(table):
    done = table.json(saved("Spring\nname,Player,Stamnia,Dext,size,\nBo,Sam,3,4,5,owes Cy\nCy,Kim"))
    assert done["files"] == [
        {
            "file": "party.csv",
            "characters": [{"name": "Bo", "line": 3}, {"name": "Cy", "line": 4}],
            "ignored": ["Player", "Stamnia", "Dext", "column 6"],
        }
    ]
    assert done["warnings"] == [
        "party.csv: Line 1 is above the header, and was skipped.",
        "party.csv: If the column 'Stamnia' means stamina, rename it to that.",
        "party.csv: If the column 'Dext' means dexterity, rename it to that.",
        "party.csv, line 4: This row has 2 cells, and the header has 6. The rest count as empty.",
    ]
    assert [character["sheet"]["stamina"] for character in done["characters"]] == [2, 2]
    assert (done["entry"], done["rolls"], done["stopped"]) == (3, [], None)


def test_a_row_of_totals_is_pointed_out(table):
    [warning] = table.json(saved(CLEAN + "Total,7,1,2"))["warnings"]
    assert warning == "party.csv: Line 4, 'Total', was skipped as a row of totals."


def test_a_dry_run_shows_the_same_and_records_nothing(table):
    line = saved("name,stamina,lethal,player\nBo,3,2,Sam")
    understood = (
        "party.csv\n"
        "  Bo  [X][X][ ][ ][ ][ ][ ][ ]  2 lethal, Willpower 4/4\n"
        "    Stamina 3\n"
        "  Ignored: player.\n\n"
    )
    assert table.ok(f"{line} --dry-run").startswith(f"{understood}Dry run")
    assert commands(table) == []
    assert table.ok(line).startswith(f"{understood}Imported 1 character, as entries 2 to 3.")


def test_a_note_goes_on_every_entry(table):
    table.ok(f"{saved(CLEAN)} --note 'from the wiki' --yes")
    assert [entry["note"] for entry in table.json("log")["entries"][1:]] == ["from the wiki"] * 3


def test_every_bad_row_of_every_file_is_listed_at_once(table):
    table.ok("add Ana")
    rows = {
        "ANA,,,": "There is already a character named Ana.",
        "Cy,2,2,": "Quick Healer needs Stamina 3; Cy has 2.",
        "Di,11,,": "Stamina must be 1 to 10, not 11.",
        "Ed,3,3,": "Quick Healer must be 0, 2 or 4, not 3.",
        "Flo,2.5,,": "Stamina is '2.5', not a whole number.",
        "Gus,3.000,,": "Stamina is '3.000', not a whole number.",
        "Hal,●○●,,": "Stamina is '●○●', not a whole number.",
        "Ida,,,8": "Ida has 8 wounds, and only 7 Health boxes.",
        "Jo,,,-1": "Lethal must be 0 or more, not -1.",
        "bo,,,": "The name bo is taken already, by party.csv, line 2.",
        ",3,,": "The name is missing.",
        "K\x1b[2J,,,": "The name 'K\\x1b[2J' is not valid.",
        "Vale, Dr.,3,0,1": "It has 5 cells, and the header has 4.",
        '"Lu,,,\nMo,,,': "A cell is far too long, or its quotation marks do not pair up.",
    }
    saved("\n".join(['name,stamina,quick healer,lethal\nFine,"3\n",,', *rows]), "bad.csv")
    message = table.refused(f"{saved(CLEAN)} bad.csv lost.csv", code=2)
    assert f"{len(rows) + 1} problems" in message
    for line, cause in enumerate(rows.values(), 4):
        assert f"bad.csv, line {line}: {cause}" in message
    assert "lost.csv: The file cannot be read" in message


def test_what_only_the_rules_refuse_exits_with_1(table):
    assert "line 3" in table.refused(saved("name,quick-healer\nBo,0\nCy,2"), code=1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "a `name` column"),
        ("who,stamina\nBo,3", "a `name` column"),
        ("name,stamina\n,\n", "no characters"),
        ("name,Stamina,--stamina\nBo,3,4", "line 1, has 2 stamina columns"),
        ("Name,Ada,Ben\nStamina,3,4", "characters are in columns"),
        ("Name,Ada,Dex\nSta,3,4\nMed,2,0", "characters are in columns"),
        (";Ada;Ben\nStamina;3;4\nMedicine;2;0", "characters are in columns"),
        ("name,sta\nBo,3\nname,dex\nCy,4", "Line 3 is a second header"),
        ("name" + "," * 20_000, "limit of 16,384 cells"),
        ("name\n" + "Bo\n" * 100_000, "limit of 100,000 lines"),
    ],
    ids=lambda value: value[:24],
)
def test_a_file_that_is_no_roster_is_told_why(table, text, cause):
    assert cause in table.refused(saved(text), code=2)


@pytest.mark.parametrize(
    "data",
    [
        *map(CLEAN.encode, ["latin-1", "utf-16", "utf-16-le"]),
        b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00b\xee\x9dh",
    ],
    ids=["latin-1", "utf-16", "utf-16 with no mark", "xlsx"],
)
def test_a_file_that_is_not_utf8_is_told_how_to_be_saved(table, data):
    message = table.refused(saved(data))
    assert "party.csv: The file is not UTF-8" in message
    assert '"CSV UTF-8"' in message
    assert "--encoding cp1252" in message


def test_reading_stops_at_the_first_character_too_many(table):
    table.ok("add Ana")
    message = table.refused(saved("name\n" + "\n".join(f"Extra {n}" for n in range(9000))))
    assert "1 problem. party.csv, line 501: A campaign holds 500 characters at most" in message


@given(
    st.lists(
        st.sampled_from(
            [
                *',,;\t\n\n"•○-3 {',
                "name",
                "lethal",
                "size",
                "Bo",
                "sep=",
                *"|(*",
                "wp",
                "hlth",
                "count",
                "tilts",
            ]
        )
    )
)
def test_no_text_gives_a_traceback(table, pieces):
    line = saved("".join(pieces) + "\nname,lethal\n" + "".join(pieces))
    result = table.run(f"{line} --dry-run")
    assert ("Nothing was imported" if result.exit_code else "Dry run") in result.output


def test_wildcards_are_expanded_for_a_shell_that_does_not(table):
    for name, file in [("Bo", "b.csv"), ("Ana", "a.csv"), ("Cy", "[a].txt"), ("Di", "a.txt")]:
        saved(f"name\n{name}", file)
    files = table.json(["import", "*.csv", "[a].txt"])["files"]
    assert [file["file"] for file in files] == ["a.csv", "b.csv", "[a].txt"]
    assert "*.json: The file cannot be read" in table.refused(["import", "*.json"])


def test_short_headings_are_read(table):
    done = table.json(
        saved("Name,Int,Wits,Res,Str,Dex,Sta,Com,Med,Hlth,WP\nBo,1,3,3,3,4,3,4,5,8,2")
    )
    assert (done["warnings"], done["files"][0]["ignored"]) == ([], ["Str"])
    options = "--stamina 3 --dexterity 4 --wits 3 --intelligence 1 --resolve 3 --composure 4"
    assert commands(table) == [f"add Bo {options} --medicine 5", "willpower Bo --spend 5"]


@pytest.mark.parametrize(
    ("row", "health", "said"),
    [("1,,4", 4, "so Size is 3"), ("4,,11", 11, "extra Health is 2"), ("3,3,9", 9, "Health is 1")],
)
def test_a_health_column_gives_that_many_boxes_and_says_how(table, row, health, said):
    [warning] = table.json(saved(f"Name,Stamina,Extra Health,Health\nBo,{row}"))["warnings"]
    assert said in warning
    assert table.character("Bo")["health"] == health


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("Willpower", "0", {"willpower": 0}),
        ("Willpower", "3/4", {"willpower": 3}),
        ("Conditions", '"Shaken, Leg Wrack"', {"conditions": {"shaken": 1, "leg-wrack": 1}}),
        ("Conditions", "Guilty; Poisoned (Grave)", {"conditions": {"guilty": 1, "poisoned": 1}}),
        ("Conditions", "None", {"conditions": {}}),
        ("Conditions", "Dead", {"conditions": {}, "dead": True}),
        ("Role", "NPC", {"role": "npc"}),
        ("Role", "Retired", {"role": "retired"}),
        ("--npc", "TRUE", {"role": "npc"}),
        ("NPC", "no", {"role": "pc"}),
    ],
)
def test_a_column_beyond_the_sheet_is_read(table, heading, cell, expected):
    assert table.json(saved(f"Name,{heading}\nBo,{cell}"))["warnings"] == []
    assert table.character("Bo").items() >= expected.items()


def test_manual_healing_is_read_and_a_full_track_is_then_not_dying(table):
    assert table.json(saved("Name,Healing,Lethal\nBo,Manual,7"))["warnings"] == []
    table.play("= Bo 0/7/0\n= next Bo none")


def test_a_count_numbers_the_characters(table):
    table.ok(saved("Name,Count,Lethal\nThug,2,3\nBoss,1,"))
    table.play("= Thug1 0/3/0\n= Thug2 0/3/0\n= Boss 0/0/0")
    done = table.json(saved("Name,Count\nThug,3") + " --skip-existing")
    assert [character["name"] for character in done["characters"]] == ["Thug3"]


def test_npc_is_the_role_of_every_row_that_gives_none(table):
    done = table.json(saved("Name,Role\nBo,\nCy,PC") + " --npc")
    assert [character["role"] for character in done["characters"]] == ["npc", "pc"]


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Role", "Medic"),
        ("NPC", "owes Cy"),
        ("Healing", "3 days"),
        ("Health", "Good"),
        ("Health", "2"),
        ("Health", "4"),  # fewer boxes than wounds
        ("WP", "-1"),
        ("WP", "9"),
        ("Med", "aspirin"),
        ("Res", "0"),
        ("Sta", "4"),  # beside Stamina
        ("Count", "1000"),
        ("Conditions", "2"),
        ("Iron Stamina", "2"),  # which needs Stamina 3
    ],
)
def test_a_column_that_may_mean_something_else_is_ignored_with_a_warning(table, heading, cell):
    [warning] = table.json(saved(f"Name,Stamina,Lethal,{heading}\nBo,2,5,{cell}"))["warnings"]
    assert heading.replace("WP", "Willpower") in warning.replace("WP", "Willpower")
    assert commands(table) == ["add Bo", "injure Bo 5 lethal"]


def test_only_the_cell_is_ignored_if_others_in_its_column_make_sense(table):
    done = table.json(saved("Name,Role\nBo,Medic\nCy,npc"))
    assert done["warnings"] == [
        "party.csv, line 2: Role was ignored: 'Medic' is not pc, npc or retired."
    ]
    assert [character["role"] for character in done["characters"]] == ["pc", "npc"]


@pytest.mark.parametrize("text", ["Name,Age\nDex,30", "Name,Stamina\nLethal,3"])
def test_a_character_may_be_named_like_a_heading(table, text):
    assert table.json(saved(text))["entry"] == 2


def test_a_markdown_cell_keeps_its_quotation_marks_and_bars(table):
    table.ok(saved('| Name | Sta |\n|---|---|\n| "Doc" A\\|B | 3 |'))
    assert table.character('"Doc" A|B')["health"] == 8


def test_a_markdown_header_that_does_not_line_up_is_refused(table):
    text = "Party: | Name | Sta |\n|---|---|\n| Bo | 3 |"
    assert "outside the table" in table.refused(saved(text), 2)


def test_understanding_only_the_names_gets_a_warning(table):
    [warning] = table.json(saved("Name,Ausdauer\nBo,3"))["warnings"]
    assert "Only the Name column was understood" in warning


def test_skip_existing_imports_a_roster_that_has_grown(table):
    table.play(f"{saved(CLEAN)}\nheal Bo 1 lethal")
    line = saved(CLEAN + "Cy,2,,1")
    assert "--skip-existing" in table.refused(line)
    assert table.json(f"{line} --skip-existing")["skipped"] == ["Bo", "Zoë Vale"]
    table.play("= Bo 0/1/0\n= Cy 0/1/0")
    before = commands(table)
    assert "Nothing was recorded" in table.ok(f"{line} --skip-existing")
    assert table.json(f"{line} --skip-existing")["entry"] is None
    assert commands(table) == before


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_encoding_names_how_the_file_is_decoded(table, encoding):
    table.ok(f"{saved(CLEAN.encode(encoding))} --encoding {encoding.removesuffix('-sig')}")
    assert table.character("Zoë Vale")["health"] == 10


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding_is_refused(table, encoding):
    assert "no text encoding named" in table.refused(f"{saved(CLEAN)} --encoding {encoding}", 2)
