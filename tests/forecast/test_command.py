"""`woundbook forecast`, as it is typed."""

import pytest

from tests.table import unwrapped


@pytest.fixture
def party(table):
    return table.play("""
        add Bo --stamina 3
        add Ana --intelligence 3 --dexterity 3 --medicine 2
        injure Bo 1 lethal
    """)


def test_the_answer_comes_first_and_nothing_is_recorded(party):
    before = party.rows()
    lines = party.ok("forecast bo").splitlines()
    assert lines[0] == "Bo, present plan: well in 2d16h on average."
    assert lines[3].split() == ["present", "plan", "2d16h", "1d", "7d", "0%", "0%"]
    assert max(map(len, lines)) <= 80
    assert party.rows() == before


def test_the_chart_draws_every_plan_on_one_scale(party):
    bars = {
        line[:16].strip(): line[16:]
        for line in party.ok("forecast Bo").splitlines()
        if set(line[16:]) in ({"#"}, {"#", "-"})
    }
    plans = party.json("forecast Bo")["plans"]
    longest = max(plan["p90_seconds"] for plan in plans)
    assert {name: len(bar) for name, bar in bars.items()} == {
        plan["name"]: round(63 * plan["p90_seconds"] / longest) for plan in plans
    }


def test_the_figures_are_those_of_the_what_if(party):
    plain = party.json("forecast Bo")
    names = ["present plan", "bed rest", "home care", "hospital", "staying active"]
    assert [plan["name"] for plan in plain["plans"]] == names
    what_if = party.json("forecast Bo --activity violent")
    assert what_if["plans"][1:] == plain["plans"]
    assert what_if["crisis_chance"] == pytest.approx(0.5)
    assert what_if["mean_seconds"] == what_if["plans"][0]["mean_seconds"] > plain["mean_seconds"]
    assert "unless a Health Crisis (50%)" in unwrapped(party.ok("forecast Bo --activity violent"))


def test_a_medic_shows_only_as_a_pool(party):
    line = "forecast Bo --by Ana --with basic-facility --penalty home-care --specialty --hours 4"
    what_if = party.json(line)["plans"][0]
    assert what_if["assumes"] == "light activity, care by Ana (6 dice, 4 hours a day)"


def test_the_unhurt_and_the_dead_have_no_plans(party):
    party.ok("injure Bo 20 aggravated")
    assert party.ok("forecast Ana") == "Ana has no wound to heal.\n"
    assert party.ok("forecast Bo") == "Bo is dead.\n"
    unhurt, dead = party.json("forecast Ana"), party.json("forecast Bo")
    assert (unhurt["mean_seconds"], dead["mean_seconds"]) == (0, None)
    assert unhurt["plans"] == dead["plans"] == []


def test_what_is_left_out_is_said(party):
    party.play("poison Bo grave\ntreat poison Bo --by Ana --begin\ncondition add Bo health-crisis")
    shown = unwrapped(party.ok("forecast Bo"))
    assert "on average after the Health Crisis ends" in shown
    assert "Bo is Poisoned." in shown
    assert "Treatment under way is left out: aid for poison." in shown


def test_a_dying_character_has_the_time_left_and_a_named_medics_chance(party):
    party.play("injure Bo 7 lethal\nadvance 30s")
    shown = party.ok("forecast Bo")
    assert shown.startswith("Bo is DYING, and dies in 7m30s without help.")
    assert "name a medic" in shown
    line = "forecast Bo --by Ana --with field-kit --penalty noise"
    dying = party.json(line)["dying"]
    assert dying["seconds_left"] + 30 == party.character("Bo")["dies_at"]
    assert (dying["minutes_left"], dying["medic"], dying["pool"]) == (8, "Ana", 6)
    assert f"Aid by Ana (6 dice) saves Bo: {dying['save_chance']:.1%}." in party.ok(line)


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("Boo", 1, "Did you mean Bo?"),
        ("Bo --by Anna", 1, "Did you mean Ana?"),
        ("Bo --activity dancing", 2, "bed-rest"),
        ("Bo --hours 4", 1, "Add --by NAME or --staff ROLE."),
        ("Bo --staff doctor --hours 25", 2, "24"),
        ("Bo --staff doctor --pool 101", 2, "100"),
        ("Bo --by Ana --staff doctor", 2, "Name one medic"),
        ("Bo --with basic-facility", 2, "Name one medic"),
        ("Bo --by Ana --with field-kit", 2, "does not apply to extended care"),
    ],
)
def test_a_bad_what_if_is_refused(party, words, code, message):
    assert message in party.refused(f"forecast {words}", code)


def test_aid_that_play_would_refuse_is_refused(party):
    party.play("injure Bo 7 lethal\ntreat dying Bo --by Ana --successes 0\ntreat stop Bo dying")
    assert "gave up" in party.refused("forecast Bo --by Ana")
    assert "takes no action" in party.refused("forecast Bo --by Bo")
    assert "aid for Dying" in party.refused("forecast Bo --staff doctor --penalty home-care", 2)


def test_a_dying_characters_forecast_leads_with_the_best_rescue_and_fits_a_screen(party):
    party.play("""
        add Cy --dexterity 4 --medicine 3
        add Di --medicine 1
        add Eli
        add Surgeon --npc --dexterity 5 --medicine 5
        injure Bo 7 lethal
    """)
    rescuers = party.json("forecast Bo")["dying"]["rescuers"]
    assert [(one["medic"], one["pool"]) for one in rescuers] == [("Cy", 7), ("Ana", 5), ("Di", 3)]
    assert party.json("forecast Bo --by Cy")["dying"]["rescuers"] == rescuers[:1]
    lines = party.ok("forecast Bo").splitlines()
    assert lines[0].endswith(f"Chance of rescue: {rescuers[0]['save_chance']:.1%}.")
    assert len(lines) <= 16  # what the board of five player characters leaves of 24 rows


def test_again_applies_only_to_a_rescue(party):
    assert "not Dying" in party.refused("forecast Bo --again none")
    party.ok("injure Bo 7 lethal")
    chances = [
        party.json(f"forecast Bo --by Ana --again {again}")["dying"]["save_chance"]
        for again in ("none", 10, 8)
    ]
    assert chances[0] < chances[1] < chances[2]
