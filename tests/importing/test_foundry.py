"""These actors are made up, in the shape that the system's source describes."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

MISSING = object()
FIELDS = {
    "name": "Bo",
    "type": "character",
    "system.attributes_physical.stamina.value": 3,
    "system.attributes_physical.dexterity.value": 4,
    "system.attributes_mental.intelligence.value": 5,
    "system.attributes_mental.wits.value": 1,
    "system.attributes_mental.resolve.value": 2,
    "system.attributes_social.composure.value": 6,
    "system.skills_mental.medicine.value": 7,
    "system.derivedTraits.size.mod": 0,
    "system.derivedTraits.size.value": 99,
    "system.willpower.value": 5,
    "system.health.max": 8,
    "system.health.aggravated": 7,
    "system.health.lethal": 5,
    "system.health.value": 2,
    "items": [],
}


def exported(changes=(), rewrite=str):
    actor = {}
    for path, value in (FIELDS | dict(changes)).items():
        *parents, key = path.split(".")
        place = actor
        for parent in parents:
            place = place.setdefault(parent, {})
        if value is not MISSING:
            place[key] = value
    Path("bo.json").write_text(rewrite(json.dumps(actor)), "utf-8")
    return "import bo.json"


def health(*left, track="health"):
    return {
        f"system.{track}": dict(zip(["max", "aggravated", "lethal", "value"], left, strict=True))
    }


def tilts(*names):
    return {"items": [{"type": "tilt", "name": name} for name in names]}


def with_effect(target, value, type="merit", **switch):
    system = {"effects": [{"name": target, "value": value}], **(switch or {"effectsActive": True})}
    return {"type": type, "name": "Boon", "system": system}


def merit(name, rating):
    return {"type": "merit", "name": name, "system": {"rating": rating}}


@pytest.mark.parametrize(
    "rewrite",
    [
        str,
        lambda text: text.replace('"system"', '"data"'),
        lambda text: re.sub(r": (\d+)", r': "\1"', text),
        lambda text: text.replace("merit", "Merit ").replace('"character', '"CHARACTER'),
        lambda text: "\ufeff" + text.replace(", ", ",\r\n"),
    ],
    ids=["today's", "data for system", "numbers as strings", "case", "a byte-order mark and CRLF"],
)
def test_an_actor_arrives_with_its_sheet_wounds_willpower_and_items(table, rewrite):
    items = [merit("Quick Healer", 4), merit("Resources", 2), {"type": "firearm", "name": "Colt"}]
    items += [{"type": "condition", "name": "Guilty"}, {"type": "tilt", "name": "Leg Wrack"}]
    done = table.json(exported({"items": items}, rewrite))
    table.play("= Bo 3/2/1 guilty leg-wrack\n= willpower Bo 5")
    assert table.character("Bo")["sheet"] == {
        **{"stamina": 3, "dexterity": 4, "intelligence": 5, "wits": 1, "resolve": 2},
        **{"composure": 6, "medicine": 7, "size": 5, "extra_health": 0, "quick_healer": 4},
        "iron_stamina": 0,
    }
    assert (done["warnings"], done["files"][0]["ignored"]) == ([], ["Resources", "firearm items"])
    assert table.json("verify --rules")["faults"] == []


def test_an_actor_is_known_by_its_text_whatever_the_file_is_called(table):
    exported()
    Path("bo.json").rename("bo.txt")
    table.play("import bo.txt\n= Bo 3/2/1")


def test_size_is_five_and_its_modifier(table):
    assert table.json(exported({"system.derivedTraits.size.mod": "-1", **health(7, 7, 7, 7)}))
    assert (table.character("Bo")["sheet"]["size"], table.character("Bo")["health"]) == (4, 7)


@pytest.mark.parametrize(
    ("changes", "state", "warning"),
    [
        (health(10, 10, 8, 8), "Bo 0/2/0", "max is 10, but Stamina + Size is 8"),
        (health(6, 6, 0, 0), "Bo 0/6/0", "max is 6, but Stamina + Size is 8"),
        (health(8, 6, 0, 0), "Bo 0/6/2 dying", "Bo is Dying"),
        (health(8, 0, 0, 0) | tilts("Blinded", "Poisoned (Grave)"), "Bo 0/0/8 dead", "Bo is dead"),
        (
            {"system.isDreaming": True, **health(8, 8, 7, 7, track="dream_health")},
            "Bo 0/1/0",
            "is dreaming",
        ),
        ({"system.willpower.value": 9}, "willpower Bo 8", "is 9, but Resolve + Composure is 8"),
        ({"system.willpower.value": 0}, "willpower Bo 0", "what Foundry gives a new actor"),
        ({"system.characterType": "Vampire"}, "Bo 3/2/1", "woundbook edit Bo --healing manual"),
        ({"items": MISSING}, "Bo 3/2/1", "items is missing"),
        (tilts("Poisoned"), "Bo 3/2/1", "woundbook poison Bo moderate"),
        (tilts("Poisoned (Nightshade)"), "Bo 3/2/1", "does not say moderate or grave"),
        (tilts("Poisoned (Grave)", "Poisoned"), "Bo 3/2/1 poisoned", "one poison"),
    ],
)
def test_what_needs_a_second_look_is_imported_with_a_warning(table, changes, state, warning):
    [said] = table.json(exported(changes))["warnings"]
    assert warning in said
    table.play(f"= {state}")


@pytest.mark.parametrize(
    ("name", "severity"),
    [("Poisoned (Grave)", "grave"), ("poisoned: moderate", "moderate"), ("Grave Poison", "grave")],
)
def test_a_poison_takes_its_severity_from_its_name(table, name, severity):
    table.ok(exported(tilts(name)))
    assert table.character("Bo")["poison"]["severity"] == severity


MOD = "system.derivedTraits.health.mod"


@pytest.mark.parametrize(
    ("changes", "boxes", "state"),
    [
        ({MOD: 1, **health(9, 9, 1, 1)}, 9, "0/8/0"),
        ({MOD: 1, **health(8, 8, 0, 0)}, 9, "0/8/0"),
        ({MOD: -1, **health(7, 7, 0, 0)}, 7, "0/7/0 dying"),
        ({"items": [with_effect("derivedTraits.size", 1)], **health(9, 9, 0, 0)}, 9, "0/9/0 dying"),
        (
            {"items": [with_effect("derivedTraits.size", -1)], **health(7, 7, 0, 0)},
            7,
            "0/7/0 dying",
        ),
        ({"items": [with_effect("derivedTraits.health", "2")] * 2, MOD: -1}, 11, "3/2/1"),
        ({"items": [with_effect("attributes_physical.stamina", 2)]}, 10, "3/2/1"),
        ({"items": [with_effect("derivedTraits.size", 1, "armor", equipped=True)]}, 9, "3/2/1"),
        ({"items": [with_effect("derivedTraits.size", 1, effectsActive=False)]}, 8, "3/2/1"),
    ],
    ids=["mod", "stale max", "less", "larger", "smaller", "added up", "stamina", "worn", "off"],
)
def test_health_counts_its_modifier_and_the_effects_in_use(table, changes, boxes, state):
    table.play(f"{exported(changes)}\n= Bo {state}")
    assert table.character("Bo")["health"] == boxes


def test_effects_on_the_sheet_are_applied_and_the_rest_are_listed(table):
    items = [with_effect("skills_mental.medicine", 2), with_effect("derivedTraits.speed", 3)]
    line = exported({"items": [*items, with_effect("attributes_mental.wits", -2)]})
    assert "Boon gives Medicine +2." in table.ok(f"{line} --dry-run")
    done = table.json(line)
    assert "the effect of Boon on derivedTraits.speed" in done["files"][0]["ignored"]
    assert done["warnings"] == ["bo.json: Effects make Wits -1, so 1 is used."]
    assert table.character("Bo")["sheet"].items() >= {"medicine": 9, "wits": 1}.items()


def test_iron_stamina_is_read_for_a_mortal_with_no_warning(table):
    changes = {"items": [merit("Iron Stamina (••)", 2)], "system.characterType": "Mortal"}
    assert table.json(exported(changes))["warnings"] == []
    assert table.character("Bo")["sheet"]["iron_stamina"] == 2


def test_iron_stamina_that_the_rules_refuse_is_ignored_with_a_warning(table):
    changes = {"items": [merit("Iron Stamina", 2)], "system.attributes_physical.stamina.value": 2}
    [warning] = table.json(exported(changes | health(7, 7, 7, 7)))["warnings"]
    assert "Iron Stamina was ignored: Iron Stamina needs Stamina 3" in warning
    assert table.character("Bo")["sheet"]["iron_stamina"] == 0


def test_only_frustrated_stacks(table):
    table.ok(exported(tilts("Frustrated", "Poisoned Mind", "frustrated", "Poisoned Mind")))
    assert table.character("Bo")["conditions"] == {"frustrated": 2, "poisoned-mind": 1}


def test_an_actor_who_is_no_character_has_no_medicine(table):
    done = table.json(exported({"type": "antagonist", "system.skills_mental": MISSING}))
    assert "'antagonist', which has no Skills" in done["warnings"][0]
    assert table.character("Bo")["sheet"]["medicine"] == 0


@pytest.mark.parametrize(
    "path", [path for path in FIELDS if "." in path and not path.endswith("size.value")]
)
def test_a_missing_field_is_named(table, path):
    assert f"1 problem. bo.json: {path} is missing" in table.refused(exported({path: MISSING}), 2)


@pytest.mark.parametrize(
    ("changes", "code", "cause"),
    [
        ({"name": 7}, 2, "The name 7 is not valid"),
        ({"system.attributes_mental.wits.value": True}, 2, "wits.value is True, not a whole"),
        ({"system.attributes_mental.wits.value": 0}, 2, "wits.value must be 1 to 10, not 0"),
        ({"system.derivedTraits.size.mod": -5}, 2, "size.mod) must be 1 to 30, not 0"),
        ({"system.willpower.value": -1}, 2, "willpower.value is -1"),
        ({"system.isDreaming": "perhaps"}, 2, "isDreaming is 'perhaps'"),
        ({"system.isDreaming": True}, 2, "system.dream_health.max is missing"),
        (health(8, 1, 2, 3), 2, "system.health has max 8, aggravated 1, lethal 2, value 3"),
        (health(8, 8, 8, -1), 2, "value -1"),
        (health(10, 10, 10, 1), 1, "Bo has 9 wounds, and only 8 Health boxes"),
        ({"items": [{"name": "Blinded"}]}, 2, "items[0].type is missing"),
        ({"items": [with_effect("derivedTraits.size", "big")]}, 2, "effects[0].value is 'big'"),
        ({"items": {}}, 2, "items is not a list"),
        (tilts("Blinded", " "), 2, "items[1].name is ' '"),
        ({"items": [merit("Quick Healer", 3)]}, 2, "items[0].system.rating) must be 0, 2 or 4"),
        ({"items": [merit("quick-healer (••)", 2)] * 2}, 2, "Quick Healer Merit is there twice"),
        (
            {"items": [merit("Quick Healer", 2)], "system.attributes_physical.stamina.value": 2},
            1,
            "Quick Healer needs Stamina 3",
        ),
        ({"type": "ephemeral", "system": {"power": 3}}, 2, "its type is 'ephemeral'"),
    ],
)
def test_an_odd_field_is_named_and_never_guessed(table, changes, code, cause):
    assert cause in table.refused(exported(changes), code)


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{\n"name": ', "line 2, column 9"), ("[]", "not one actor"), ("[" * 10**6, "too deeply")],
    ids=["cut short", "a list", "deep"],
)
def test_a_file_that_is_no_actor_is_told_why(table, text, cause):
    assert cause in table.refused(exported(rewrite=lambda _: text), code=2)


ODD = [None, True, -1, 10**30, 2.5, float("nan"), "", "\ud800", [[]], {"value": {}}]


@given(st.sampled_from([*FIELDS, "system", "system.health"]), st.sampled_from(ODD), st.booleans())
def test_no_value_gives_a_traceback(table, path, value, in_items):
    items = [merit(value, 2), merit("Quick Healer", value), {"type": value}]
    items += [with_effect("derivedTraits.size", value), with_effect(value, 1)]
    items += [{"type": "armor", "system": {"equipped": True, "effects": value}}]
    result = table.run(exported({"items": items} if in_items else {path: value}) + " --dry-run")
    assert ("Nothing was imported" if result.exit_code else "Dry run") in result.output
