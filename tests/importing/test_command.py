"""The import command: what it records, prints and refuses."""

from tests.importing.reading import saved
from tests.table import unwrapped

PARTY = "name,stamina,lethal\nBo,3,2\nZoë Vale,4,0\n"


def entries(table):
    return table.json("log --all")["entries"][1:]


def test_wounds_arrive_as_they_are_written(table):
    rows = ["Al,3,2,1,,", "Bo,1,5,1,,", "Cy,,6,1,,", "Di,,,7,,", "Ed,,7,,manual,", "Flo,,3,,,riot"]
    saved("\n".join(["name,bashing,lethal,aggravated,healing,armor", *rows]))
    dying, dead = table.json("import party.csv")["warnings"]
    assert "condition resolve Cy dying" in dying
    assert "Di is dead" in dead
    table.play("= Al 3/2/1\n= Bo 1/5/1\n= Cy 0/6/1 dying\n= Di 0/0/7 dead\n= Ed 0/7/0\n= Flo 0/3/0")
    assert table.json("verify --rules")["faults"] == []


def test_a_dry_run_shows_the_same_and_both_say_who_came_in_as_what(table):
    saved("name,stamina,lethal,clan,npc,healing\nBo,3,2,,no,\nIlse,,,Mekhet,yes,vampire")
    understood = (
        "party.csv\n"
        "  Bo  [X][X][ ][ ][ ][ ][ ][ ]  2 lethal, Willpower 4/4\n"
        "    Stamina 3\n"
        "  Ilse  [ ][ ][ ][ ][ ][ ][ ]  unhurt, Willpower 4/4\n"
        "    Every trait at its default\n"
        "  Ignored: clan.\n\n"
    )
    who = "  1 player character: Bo\n  1 NPC: Ilse (vampire)\n"
    preview = table.ok("import party.csv --dry-run")
    assert preview.startswith(f"{understood}Dry run")
    assert preview.endswith(who)
    assert entries(table) == []
    done = f"{understood}Imported 2 characters, as entries 2 to 4.\n{who}Receipt"
    assert table.ok("import party.csv").startswith(done)


def test_the_options_reach_every_character_and_json_names_what_was_ignored(table):
    saved("Spring\nname,Player,Health,size,\nBo,Sam,good,5,owes Cy\nCy,Kim,,,")
    assert "--ignore-column NAME" in table.refused("import party.csv", 2)
    done = table.json("import party.csv --ignore-column health --npc --healing manual --note wiki")
    characters = [{"name": "Bo", "line": 3}, {"name": "Cy", "line": 4}]
    ignored = ["Player", "Health", "column 5"]
    assert done["files"] == [{"file": "party.csv", "characters": characters, "ignored": ignored}]
    assert done["warnings"] == ["party.csv: Line 1 is above the header, and was skipped."]
    assert {(it["role"], it["healing_mode"]) for it in done["characters"]} == {("npc", "manual")}
    assert [entry["note"] for entry in entries(table)] == ["wiki"] * 2


def test_an_unclear_role_takes_one_of_two_options(table):
    saved("Name,Player\nBo,Sam\nCy,")
    assert "--pc or --npc" in table.refused("import party.csv", 2)
    table.refused("import party.csv --pc --npc", 2)
    assert [it["role"] for it in table.json("import party.csv --pc")["characters"]] == ["pc", "pc"]


def test_every_bad_row_of_every_file_is_listed_at_once(table):
    table.ok("add Ana")
    rows = {
        "ANA,2,,": "There is already a character named Ana.",
        "Cy,2,2,": "Quick Healer needs Stamina 3; Cy has 2.",
        "Di,11,,": "Sta must be 1 to 10, not 11.",
        "Ed,3,3,": "Quick Healer must be 0, 2 or 4, not 3.",
        "Flo,2.5,,": "Sta is '2.5', not a whole number.",
        "Gus,3.000,,": "Sta is '3.000', not a whole number.",
        "Hal,●○●,,": "Sta is '●○●', not a whole number.",
        "Ida,,,8": "Ida has 8 wounds, and only 7 Health boxes.",
        "Jo,,,-1": "Lethal must be 0 or more, not -1.",
        "bo,2,,": "The name bo is taken already, by party.csv, line 2.",
        ",3,,1": "The name is missing.",
        "K\x1b[2J,2,,": "The name 'K\\x1b[2J' is not valid.",
        "Vale, Dr.,3,0,1": "It has 5 cells, and the header has 4.",
        "Kit,3,1": "It has 3 cells, and the header has 4.",
        '"Lu,,,\nMo,,,': "A cell is far too long, or its quotation marks do not pair up.",
    }
    saved("\n".join(['Name,Sta,Quick Healer,Lethal\nFine,"3\n",,', *rows]), "bad.csv")
    saved("name\nZoë".encode("latin-1"), "old.csv")
    message = table.refused(f"import {saved(PARTY)} bad.csv lost.csv old.csv", code=2)
    assert f"{len(rows) + 2} problems" in message
    for line, cause in enumerate(rows.values(), 4):
        assert f"bad.csv, line {line}: {cause}" in message
    assert "lost.csv: The file cannot be read" in message
    assert "--encoding cp1252" in message


def test_skip_existing_imports_a_roster_that_has_grown(table):
    saved("Name,Count,Lethal\nThug,2,3")
    table.play("import party.csv\nheal Thug1 1 lethal")
    line = "import " + saved("Name,Count,Lethal\nThug,3,1")
    assert "--skip-existing" in table.refused(line, code=1)
    assert table.json(f"{line} --skip-existing")["skipped"] == ["Thug1", "Thug2"]
    table.play("= Thug1 0/2/0\n= Thug2 0/3/0\n= Thug3 0/1/0")
    before = table.rows()
    assert "Nothing was recorded" in unwrapped(table.ok(f"{line} --skip-existing"))
    assert table.json(f"{line} --skip-existing")["entry"] is None
    assert table.rows() == before


def test_wildcards_are_expanded_for_a_shell_that_does_not(table):
    for name, file in [("Bo", "b.csv"), ("Ana", "a.csv"), ("Cy", "[a].txt"), ("Di", "a.txt")]:
        saved(f"name\n{name}", file)
    files = table.json(["import", "*.csv", "[a].txt"])["files"]
    assert [file["file"] for file in files] == ["a.csv", "b.csv", "[a].txt"]
    assert "*.json: The file cannot be read" in table.refused(["import", "*.json"])
