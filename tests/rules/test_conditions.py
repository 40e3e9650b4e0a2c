import pytest


@pytest.mark.parametrize(
    ("condition", "stacks"),
    [("frustrated", 2), ("dying", 1), ("health-crisis", 1), ("glowing-health", 1), ("blinded", 1)],
)
def test_only_frustrated_stacks_and_resolving_removes_every_stack(play, condition, stacks):
    game = play(f"condition add Bo {condition}\n" * 2)
    assert len(game["Bo"].conditions[condition]) == stacks
    play(f"condition resolve Bo {condition}\n= Bo 0/0/0\n! condition resolve Bo {condition}")


def test_the_dying_bleed_each_minute_whatever_else_befalls_them(play):
    play("""
        advance 10s
        injure Bo 8 lethal
        advance 59s
        injure Bo 1 bashing
        = Bo 0/7/1 dying
        advance 1s
        = Bo 0/6/2 dying
        advance 6m --yes
        = Bo 0/0/8 dead
    """)


def test_with_no_lethal_a_bleeding_is_a_new_lethal(play):
    play("""
        injure Bo 1 bashing
        condition add Bo dying
        advance 1m
        = Bo 1/1/0 dying
        advance 1m
        = Bo 1/0/1 dying
    """)


@pytest.mark.parametrize(("wound", "then"), [("lethal", "!"), ("bashing", "")])
def test_only_a_new_lethal_from_bleeding_counts_as_new_damage(play, wound, then):
    play(f"""
        rules first-aid once-per-injury
        injure Bo 2 {wound}
        treat first-aid Bo --by Ana --successes 0 --dramatic
        advance 1m
        condition resolve Bo dying
        {then} treat first-aid Bo --by Ana
    """)


def test_a_stabilised_character_stays_stable_until_new_damage(play):
    play("""
        injure Bo 8 lethal
        treat dying Bo --by Ana --successes 8
        advance 1h
        = Bo 0/8/0
        injure Bo 1 bashing
        = Bo 0/7/1 dying
    """)


@pytest.mark.parametrize(
    ("severity", "roll", "after"),
    [
        ("moderate", "0s", "1/0/0"),
        ("grave", "0s", "0/1/0"),
        ("grave", "dramatic", "0/1/0"),
        ("grave", "1s", "0/0/0"),
        ("grave", "5s", "0/0/0"),
    ],
)
def test_each_minute_the_poisoned_roll_stamina_and_resolve_or_take_a_wound(
    play, severity, roll, after
):
    play(f"""
        edit Bo --resolve 4
        poison Bo {severity}
        advance next --roll Bo:resistance={roll}
        = clock 1m
        = pool 7
        = Bo {after} poisoned
    """)


def test_a_poison_may_have_its_own_interval(play):
    assert play("poison Bo grave --every 5m\nadvance 12m").rolled("clock") == [(300,), (600,)]


def test_a_second_poison_is_refused_until_the_first_is_resolved(play):
    play("""
        poison Bo moderate
        ! poison Bo grave
        condition resolve Bo poisoned
        ! advance next
        ! condition add Bo poisoned
        poison Bo grave
    """)


@pytest.mark.parametrize(
    ("activity", "pool"), [("bed-rest", 5), ("regular", 5), ("strenuous", 2), ("violent", 2)]
)
def test_exertion_makes_a_poison_three_dice_harder_to_resist(play, activity, pool):
    play(f"""
        activity Bo {activity}
        poison Bo grave
        advance 1m
        = pool {pool}
    """)


def test_a_poison_wears_off_when_the_successes_add_up(play):
    play("""
        poison Bo grave --wears-off 3
        advance 2m --roll Bo:resistance=2s --roll Bo:resistance=0s
        = Bo 0/1/0 poisoned
        advance 1m --roll Bo:resistance=1s
        = Bo 0/1/0
    """)


def test_nothing_heals_in_a_health_crisis(play):
    play("""
        injure Bo 1 bashing
        condition add Bo health-crisis
        ! recover Bo
        advance 1y
        = Bo 1/0/0 health-crisis
    """)


@pytest.mark.parametrize(("stamina", "pool"), [(1, 5), (5, 9), (6, 10), (7, 10)])
def test_the_pain_of_a_health_crisis_is_6_less_stamina(play, stamina, pool):
    play(f"""
        edit Bo --stamina {stamina}
        condition add Bo health-crisis
        roll Bo 10
        = pool {pool}
    """)


def test_the_next_action_takes_two_dice_a_stack_of_frustrated_and_clears_them(play):
    play("""
        condition add Ana frustrated
        condition add Ana frustrated
        roll Ana 10
        = pool 6
        = Ana 0/0/0
        roll Ana 10
        = pool 10
    """)


def test_a_treatment_clears_frustrated_as_it_begins(play):
    play("""
        injure Bo 1 lethal
        condition add Ana frustrated
        treat first-aid Bo --by Ana --begin
        = Ana 0/0/0
        advance 1m
        = pool 3
    """)


def test_frustrated_stays_while_the_test_in_which_the_medic_pressed_on_is_open(play):
    play("""
        injure Bo 8 lethal
        treat dying Bo --by Ana --successes 0
        treat dying Bo --by Ana --successes 1
        roll Ana 10
        = pool 8
        = Ana 0/0/0 frustrated
        treat stop Bo dying
        roll Ana 10
        = pool 8
        = Ana 0/0/0
    """)


def test_an_open_test_in_which_the_medic_has_not_pressed_on_keeps_no_frustration(play):
    play("""
        injure Bo 8 lethal
        treat dying Bo --by Ana --successes 1
        condition add Ana frustrated
        treat dying Bo --by Ana
        = pool 3
        = Ana 0/0/0
    """)


def test_staff_carry_their_frustration_only_within_the_test(play):
    play("""
        injure Bo 8 lethal
        treat dying Bo --staff doctor --successes 0
        treat dying Bo --staff doctor --successes 1
        = pool 3
        treat dying Bo --staff doctor --successes 7
        = pool 3
        treat emergency Bo --staff doctor
        = pool 5
    """)


@pytest.mark.parametrize("condition", ["glowing-health", "leg-wrack"])
def test_glowing_health_and_any_other_condition_are_tracked_with_no_effect(play, condition):
    play(f"""
        condition add Bo {condition}
        injure Bo 1 lethal
        roll Bo 5
        = pool 5
        recover Bo --successes 1
        = pool 3
        = Bo 0/0/0 {condition}
    """)
