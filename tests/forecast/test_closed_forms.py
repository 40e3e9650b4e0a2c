"""Cases that are simple enough to work out on paper."""

from itertools import product

import pytest

from ledger.api import Advance, Medic
from ledger.forecast import distribution
from ledger.rules.dice import Pool
from ledger.rules.odds import outcomes
from ledger.rules.time import DAY, HOUR, MINUTE, WEEK
from tests.forecast.patient import patient

UNSKILLED = Medic(staff="nurses", pool=0)
LETHAL, BASHING = (DAY, 2 * DAY, 4 * DAY, 8 * DAY), tuple(15 * MINUTE * 2**n for n in range(5))


def exactly(value):
    return pytest.approx(value, rel=1e-9, abs=1e-12)


def one_point(waits, fails):
    """The mean time until the first success: each wait is served if all before it failed."""
    *doubling, last = waits
    early = sum(wait * fails**rolls for rolls, wait in enumerate(doubling))
    return early + last * fails ** len(doubling) / (1 - fails)


def test_one_point_heals_on_the_first_success():
    forecast = patient("0/1/0", "--stamina 3").forecast()
    assert forecast.mean_seconds == exactly(one_point(LETHAL, 0.7**3))
    assert (forecast.median_seconds, forecast.p90_seconds) == (DAY, 7 * DAY)
    assert (forecast.crisis_chance, forecast.fatal_mishap_chance) == (0, 0)
    assert forecast.plans[0].curve == [
        (days * DAY, exactly(1 - 0.7 ** (3 * rolls)))
        for rolls, days in enumerate((1, 3, 7, 15, 23), 1)
    ]


@pytest.mark.parametrize("order", ["lightest-first", "worst-first"])
def test_the_times_of_the_three_types_add_up(order):
    def times(waits):
        served = [sum(waits[min(n, len(waits) - 1)] for n in range(k + 1)) for k in range(36)]
        return [(time, 0.51 * 0.49**failures) for failures, time in enumerate(served)]

    types = (BASHING, LETHAL, tuple(WEEK * 2**n for n in range(5)))
    sums = [(b + n + a, p * q * r) for (b, p), (n, q), (a, r) in product(*map(times, types))]

    def by(time):
        return sum(chance for total, chance in sums if total <= time)

    plan = patient("1/1/1", rules=f"healing-order {order}").forecast().plans[0]
    assert plan.mean_seconds == exactly(sum(one_point(waits, 0.49) for waits in types))
    assert by(plan.median_seconds - 1) < 0.5 <= by(plan.median_seconds)
    assert by(plan.p90_seconds - 1) < 0.9 <= by(plan.p90_seconds)
    assert plan.curve == [(time, exactly(by(time))) for time, _ in plan.curve]


@pytest.mark.parametrize("points", [1, 3, 51])
def test_on_a_chance_die_each_point_is_an_even_bet_against_a_crisis(points):
    bo = patient(f"{points}/0/0", "--stamina 1 --size 30 --extra-health 20")
    forecast = bo.forecast(activity="regular")
    assert forecast.crisis_chance == exactly(1 - 0.5**points)
    if points == 1:
        assert forecast.mean_seconds == exactly(one_point(BASHING, 0.8))
    if points == 51:  # five rolls a point, the first four of them short
        assert forecast.mean_seconds == exactly(sum(BASHING[:4]) + (5 * 51 - 4) * 4 * HOUR)


def test_quick_healer_helps_only_past_the_first_point():
    def mean(wounds, dots):
        return patient(wounds, f"--stamina 3 --quick-healer {dots}").forecast().mean_seconds

    assert mean("0/1/0", 4) == exactly(mean("0/1/0", 0))
    assert mean("0/4/0", 4) < mean("0/4/0", 2) < mean("0/4/0", 0)


def test_time_served_counts_and_so_does_the_hardest_activity():
    bo = patient("0/1/0", "--stamina 3").play("activity Bo strenuous")
    forecast = bo.do(Advance(seconds=20 * HOUR)).forecast(activity="bed-rest")
    assert forecast.mean_seconds == exactly(4 * HOUR + 0.7 * one_point(LETHAL[1:], 0.7**4))


@pytest.mark.parametrize(("served", "counts"), [(12 * HOUR, True), (12 * HOUR + 1, False)])
def test_new_care_counts_if_half_the_interval_is_left(served, counts):
    bo = patient("0/1/0", "--stamina 1").do(Advance(seconds=served))
    cared = 0.7**4 * 0.7 + (1 - 0.7**4) * 0.7**2  # the nurses add one die, at Stamina 1
    later = (cared if counts else 0.7) * one_point(LETHAL[1:], cared)
    assert bo.forecast(medic=Medic(staff="nurses")).mean_seconds == exactly(DAY - served + later)


def test_too_few_hours_are_no_care():
    bo = patient("0/0/2")
    part_time = bo.forecast(medic=Medic(staff="doctor"), hours=23)
    assert part_time.mean_seconds == exactly(bo.forecast().mean_seconds)
    assert "need 24 hours" in part_time.remarks[0]


def test_a_mishap_on_the_last_bashing_of_a_full_track_is_fatal():
    # Each roll: a botch (0.1), a care die (0.1) or neither (0.8). One success opens the track.
    goes_on = 0.1 * 0.7**3 + 0.8 * 0.7**2
    forecast = patient("1/6/0").forecast(medic=UNSKILLED)
    assert forecast.fatal_mishap_chance == exactly(0.1 / (1 - goes_on))


def test_a_what_if_is_the_forecast_of_having_done_it():
    medic = Medic(by="Ana", penalties=("home-care",))
    bo = patient("2/2/1").play("add Ana --medicine 2").do(Advance(seconds=600))
    what_if = bo.forecast(activity="bed-rest", medic=medic, hours=24).plans[0]
    bo.play("activity Bo bed-rest")
    done = bo.play("care begin Bo --by Ana --penalty home-care --hours 24").forecast().plans[0]
    assert (what_if.assumes, what_if.curve) == (done.assumes, done.curve)


def test_in_a_crisis_the_times_run_from_its_end():
    bo = patient("0/3/0", "--intelligence 4 --medicine 3").do(Advance(seconds=HOUR))
    before = bo.forecast(medic=Medic(by="Bo"))
    bo.play("condition add Bo health-crisis").do(Advance(seconds=WEEK))
    during = bo.forecast(medic=Medic(by="Bo"))
    assert during.in_crisis
    assert during.mean_seconds == exactly(before.mean_seconds)


def test_past_the_limit_on_work_the_mean_and_the_risks_remain(monkeypatch):
    whole = patient("2/2/2").forecast(activity="violent")
    monkeypatch.setattr(distribution, "MOST_WORK", 10)
    cut = patient("2/2/2").forecast(activity="violent")
    assert (cut.mean_seconds, cut.crisis_chance) == (whole.mean_seconds, whole.crisis_chance)
    assert (cut.median_seconds, cut.p90_seconds, cut.plans[0].curve) == (None, None, [])
    assert "too many paths" in cut.remarks[0]


def test_the_largest_track_is_worked_out_in_full():
    forecast = patient("20/20/20", "--stamina 10 --size 30 --extra-health 20").forecast(
        medic=UNSKILLED
    )
    assert all(plan.curve[-1][1] > 0.989 for plan in forecast.plans)


def test_a_scratch_is_saved_by_any_success_before_a_botch_or_the_last_bleeding():
    bo = patient("0/1/0").play("condition add Bo dying")
    dying = bo.forecast(medic=UNSKILLED).dying
    assert (dying.minutes_left, dying.pool) == (13, 0)
    # The thirteenth roll's own bleeding would kill Bo before the target is checked.
    assert dying.save_chance == exactly(sum(0.1 * 0.8**failures for failures in range(12)))


def test_on_the_last_box_only_an_exceptional_roll_prevents_death():
    dying = patient("0/1/4", "--size 3").forecast(medic=Medic(staff="specialist")).dying
    assert dying.save_chance == exactly(outcomes(Pool(7))["exceptional"])


@pytest.mark.parametrize(("dice", "chance"), [("7", 1), ("0 --dramatic", 0)])
def test_dice_typed_for_the_aid_under_way_are_certain(dice, chance):
    doctor = Medic(staff="doctor")
    bo = patient("0/7/0").play(f"treat dying Bo --staff doctor --begin --successes {dice}")
    assert bo.forecast(medic=doctor).dying.save_chance == chance


def test_an_unknown_activity_is_refused():
    with pytest.raises(ValueError, match="bed-rest"):
        patient("0/1/0").forecast(activity="dancing")


def test_with_the_current_activity_counting_an_earlier_one_is_forgotten():
    bo = patient("0/1/0", "--stamina 3", rules="activity current")
    bo.play("activity Bo strenuous").do(Advance(seconds=20 * HOUR))
    mean = bo.forecast(activity="bed-rest").mean_seconds
    assert mean == exactly(one_point(LETHAL, 0.7**4) - 20 * HOUR)


@pytest.mark.parametrize(("lasts", "dice"), [(DAY, 5), (DAY - 1, 3)])
def test_a_timed_glowing_health_counts_only_if_it_lasts_until_the_roll(lasts, dice):
    bo = patient("0/1/0", "--stamina 3", rules="glowing-bonus 2")
    bo.play(f"condition add Bo glowing-health --for {lasts}s")
    assert bo.forecast().mean_seconds == exactly(DAY + 0.7**dice * one_point(LETHAL[1:], 0.7**3))


def test_with_no_again_an_exceptional_success_takes_five_dice():
    bo, five_dice = patient("0/1/4", "--size 3"), Medic(staff="doctor", pool=5)
    assert bo.forecast(medic=five_dice, again=11).dying.save_chance == exactly(0.3**5)
    bo.play("treat dying Bo --staff doctor --again none --begin")
    assert bo.forecast(medic=five_dice).dying.save_chance == exactly(0.3**5)


@pytest.mark.parametrize("fall", ["injure Ana 7 lethal", "ko Ana"])
def test_a_medic_who_cannot_act_gives_no_care(fall):
    bo = patient("0/1/0").play("add Ana --medicine 4")
    alone = bo.forecast()
    assert bo.play("care begin Bo --by Ana").forecast().mean_seconds < alone.mean_seconds
    forecast = bo.play(fall).forecast()
    assert forecast.mean_seconds == alone.mean_seconds
    assert "Ana cannot act, so that care is left out." in forecast.remarks


@pytest.mark.parametrize(
    "lines", ["treat dying Bo --by Ana --successes 0\ntreat stop Bo dying", "ko Ana"]
)
def test_one_who_gave_up_or_cannot_act_is_not_offered_as_a_rescuer(lines):
    bo = patient("0/7/0").play("add Ana")
    assert [rescuer.medic for rescuer in bo.forecast().dying.rescuers] == ["Ana"]
    assert bo.play(lines).forecast().dying.rescuers == []


def test_manual_healing_has_no_plans():
    forecast = patient("0/1/0", "--healing manual").forecast()
    assert (forecast.plans, forecast.mean_seconds) == ([], None)


def test_a_vampire_has_no_plans_and_a_cost():
    forecast = patient("3/1/1", "--healing vampire").forecast()
    assert (forecast.plans, forecast.mean_seconds) == ([], None)
    assert "8 Vitae" in forecast.remarks[-1]


def test_an_early_rest_counts_for_the_first_roll():
    bo = patient("0/1/0", "--stamina 3").play("activity Bo violent\nadvance 12h")
    mean = bo.forecast(activity="bed-rest").mean_seconds
    assert mean == exactly(one_point(LETHAL, 0.7**4) - 12 * HOUR)


def test_a_werewolf_rolls_for_lethal_each_quarter_hour_with_primal_urge():
    forecast = patient("2/1/0", "--healing werewolf --primal-urge 2").forecast()
    assert forecast.mean_seconds == exactly(15 * MINUTE / (1 - 0.7**4))


def test_a_werewolfs_bashing_takes_a_turn_a_point_even_in_a_crisis():
    bo = patient("3/0/0", "--healing werewolf").play("condition add Bo health-crisis\nadvance 1s")
    forecast = bo.forecast()
    assert (forecast.mean_seconds, forecast.p90_seconds, forecast.in_crisis) == (8, 8, False)
    assert len(forecast.plans) == 1


def test_self_care_stops_while_unconscious_unless_regeneration_ends_that():
    def mean(wounds, options, lines):
        return patient(wounds, f"--medicine 9 {options}").play(lines).forecast().mean_seconds

    care, wolf = "care begin Bo --by Bo", "--healing werewolf"
    assert mean("0/2/0", "", f"{care}\nko Bo") == mean("0/2/0", "", "") > mean("0/2/0", "", care)
    assert mean("5/2/0", wolf, f"{care}\nko Bo") == mean("5/2/0", wolf, care)


def test_under_a_roll_limit_staff_begin_each_test_with_no_frustration():
    # Each test is one roll of one die, and two are made before the bleeding that would kill.
    bo = patient("0/1/0", "--stamina 1 --size 1", "roll-limit pool")
    medic = Medic(staff="nurses", pool=1)
    bo.play("condition add Bo dying")
    assert bo.forecast(medic=medic, again=11).dying.save_chance == exactly(1 - 0.7**2)


def test_care_that_has_been_given_counts_toward_the_half_interval():
    bo = patient("0/1/0").play("care begin Bo --staff nurses")
    at_first = bo.forecast().mean_seconds
    assert bo.play("advance 23h").forecast().mean_seconds == exactly(at_first - 23 * HOUR)
