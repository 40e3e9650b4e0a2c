"""NPCs, retirement, deaths by the Storyteller, and several characters in one entry."""


def names(table):
    return [character["name"] for character in table.json("status")["characters"]]


def test_a_count_numbers_on_from_the_last_time(table):
    table.play("add Thug --count 2 --npc\nadd thug --count 1\nadd 'Unit 7' --count 1")
    assert names(table) == ["Thug1", "Thug2", "thug3", "Unit 7-1"]
    assert [table.character(name)["role"] for name in ("Thug2", "thug3")] == ["npc", "pc"]


def test_a_count_is_one_entry(table):
    table.play("add Thug --count 3\nundo")
    assert names(table) == []


def test_a_corrected_count_keeps_the_wounds_of_all_who_are_left(table):
    table.play("""
        add Thug --count 2
        add Thug --count 1
        injure Thug2 Thug3 1L
        amend 2 --reason more --yes -- add Thug --count 3
        = Thug2 0/1/0
        = Thug3 0/0/0
        = Thug4 0/1/0
    """)


def test_an_npc_needs_no_confirmation_and_does_not_stop_the_clock(table):
    table.play("""
        add Thug --npc
        add Rat --npc
        injure Thug 7 lethal
        injure Rat 6 lethal
        poison Rat grave
        advance 1h --roll Rat:resistance=0s
        = clock 1h
        = Thug 0/0/7 dead
    """)
    assert table.last["stopped"] is None
    assert table.character("Rat")["dead"]


def test_a_character_who_is_a_pc_again_needs_confirmation(table):
    table.play("add Bo\nretire Bo\ninjure Bo 7 lethal\nadvance 2m\nedit Bo --pc\n! advance 2m")


def test_kill_ends_bleeding_and_treatment(play):
    table = play("""
        injure Bo 8 lethal
        treat dying Bo --by Ana --begin
        kill Bo
        advance 1h
        = Bo 0/8/0 dead
        ! kill Bo
        retire Bo
    """)
    assert table.character("Bo")["role"] == "retired"
    assert table.json("rolls")["rolls"] == []


def test_dead_is_not_a_condition(play):
    assert "kill" in play("").refused("condition add Bo Dead")


def test_several_characters_and_hits_are_one_entry(play):
    play("injure Bo Ana bo 1L 2b\n= Bo 2/1/0\n= Ana 2/1/0\nundo\n= Bo 0/0/0\n= Ana 0/0/0")


def test_two_names_of_one_character_count_once(table):
    table.play("add 'Bo Kowalski'\ninjure bo kowalski 1L 1L\n= bo 0/2/0")


def test_one_refusal_refuses_the_whole_entry(play):
    play("injure Bo 2L\n! heal Bo Ana 1L\nkill Ana\n! injure Bo Ana 1L")


def test_hits_after_a_fatal_one_are_dropped(play):
    play("injure Ana Bo 7A 1b\n= Ana 0/0/7 dead\n= Bo 1/0/7")


def test_in_a_corrected_history_it_holds_for_those_who_are_left(play):
    table = play(
        "injure Bo Ana 2L\ninsert --before 4 --reason missed --yes -- kill Ana\n= Bo 0/2/0"
    )
    assert "impossible" not in table.ok("log")
    assert table.json("verify --rules")["ok"]


def test_heal_all_takes_one_type_or_every_type(play):
    play("""
        injure Bo 1A 7L
        heal Bo all bashing
        = Bo 0/7/1 dying
        heal Bo all l
        = Bo 0/0/1
        heal Bo Ana all
        = Bo 0/0/0
    """)


def test_a_word_of_a_name_must_be_whole_and_unambiguous(table):
    table.play("add 'Dr. Ana Ruiz-Lopez'\nadd 'Bo Ruiz'\nadd Bo\ninjure lopez bo 1L")
    table.play("= ana 0/1/0\n= Bo 0/1/0\n! injure lop 1L")
    assert table.character("bo ruiz")["lethal"] == 0
    assert "Dr. Ana Ruiz-Lopez or Bo Ruiz" in table.refused("injure ruiz 1L")
