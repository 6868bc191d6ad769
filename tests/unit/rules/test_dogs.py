from tests.support.table_top import TableTop
from whist_rules import HandEnded, Refusal, TrickTaken


def with_seat_2_as_dog(second_deal, *later_deals, dealer=2, **house_rules):
    """Hand 2, of three tricks, with clubs as trumps. Seat 1 leads, or the dog if dealer=0."""
    table = TableTop(
        "AS KS QS 2H | 2S 3S 4S AH | 2D 3D 4D 5D | 9C",
        second_deal,
        *later_deals,
        dealer=dealer,
        **house_rules,
    )
    if dealer == 0:
        table.play("2S 2D AS, KS 3S 3D, QS 4S 4D, 2H AH 5D, clubs")
    else:
        table.play("AS 2S 2D, KS 3S 3D, QS 4S 4D, 2H AH 5D, clubs")
    return table


def test_the_first_player_with_no_trick_becomes_the_dog_and_gets_one_card():
    table = with_seat_2_as_dog("2H 3H 4H | 5H 6H 7H | AH")
    assert (table.board.dogs, table.board.card_counts) == ((2,), (3, 3, 1))


def test_several_players_with_no_trick_in_that_hand_all_become_dogs():
    table = TableTop("AS KS 2H | 2S 3S AH | 2D 3D 4D | 5D 6D 7D | 9C")
    table.play("AS 2S 2D 5D, KS 3S 3D 6D, 2H AH 4D 7D")
    assert table.board.dogs == (2, 3)


def test_after_that_hand_no_more_lives_are_given():
    table = with_seat_2_as_dog("2H 3H 4H | 5H 6H 7H | AH")
    table.play("5H AH 2H, 3H 6H, 7H 4H")
    assert (table.last(HandEnded).new_dogs, table.last(HandEnded).knocked_out) == ((), (0,))


def test_under_each_a_later_player_gets_a_life_too():
    table = with_seat_2_as_dog("2H 3H 4H | 5H 6H 7H | AH", dogs_life="each")
    table.play("5H AH 2H, 3H 6H, 7H 4H")
    assert (table.last(HandEnded).new_dogs, table.last(HandEnded).knocked_out) == ((0,), ())


def test_under_each_nobody_gets_a_second_life():
    table = with_seat_2_as_dog(
        "2H 3H KH | 5H 6H 7H | AH", "AS 2H | 2S AH | 3S 3H", cuts=["AS 2S 3S"], dogs_life="each"
    )
    table.play("5H AH 2H, 3H 6H, 7H KH")
    table.play("clubs, 3S AS 2S, 2H AH 3H")
    assert table.last(HandEnded).knocked_out == (2,)


def test_a_dog_may_knock_even_when_it_holds_the_suit_led():
    table = with_seat_2_as_dog("2H 3H 4H | 5H 6H 7H | AH")
    table.play("5H")
    assert table.legal == "AH knock"
    table.play("knock")
    assert (table.on_turn, table.board.card_counts[2]) == (0, 1)


def test_only_a_dog_may_knock():
    table = with_seat_2_as_dog("2H 3H 4H | 5H 6H 7H | AH")
    assert table.attempt("knock") is Refusal.ONLY_DOGS_KNOCK


def test_a_dog_that_has_played_has_no_more_turns_in_the_hand():
    table = with_seat_2_as_dog("2H 3H 4H | 5H 6H 7H | 2D")
    table.play("5H 2D 2H, 6H")
    assert table.on_turn == 0


def test_a_dog_that_knocks_on_lead_passes_the_lead_and_has_no_second_turn():
    table = with_seat_2_as_dog("2H 3H 4S | 5H 6H 7S | AH", dealer=0)
    assert (table.on_turn, table.legal) == (2, "AH knock")
    table.play("knock")
    assert (table.on_turn, table.legal) == (0, "2H 3H 4S")
    assert TrickTaken(1) in table.play("2H 5H")


def test_a_dog_cannot_knock_in_the_last_trick():
    table = with_seat_2_as_dog("2H 3H 4H | 5H 6H 7H | AH")
    table.play("5H knock 2H, 6H knock 3H, 7H")
    assert table.legal == "AH"
    assert table.attempt("knock") is Refusal.NO_KNOCK_IN_LAST_TRICK


def test_in_the_one_card_hand_a_dog_plays_like_everyone_else_and_can_win():
    table = TableTop("AS 2H | 2S AH | 2D 3D | 9C", "2H | 3H | AH", cuts=["AS 2S"])
    table.play("AS 2S 2D, 2H AH 3D, clubs, 3H")
    assert table.legal == "AH"
    table.play("AH 2H")
    assert table.board.result.winner == 2


def test_when_a_dog_takes_a_trick_the_player_to_its_left_leads():
    table = with_seat_2_as_dog("2H 3H 4H | 5H 6H 7H | AH")
    assert TrickTaken(2) in table.play("5H AH 2H")
    assert table.on_turn == 0


def test_that_lead_skips_another_dog_that_has_already_played():
    table = TableTop("AS KS 2H | 2S 3S AH | 2D 3D 4D | 5D 6D 7D | 9C", "2H 3H | 4H 5H | AH | 6H")
    table.play("AS 2S 2D 5D, KS 3S 3D 6D, 2H AH 4D 7D, clubs, 4H AH 6H 2H")
    assert table.on_turn == 0


def test_a_dog_that_takes_a_trick_is_back_with_a_full_hand_and_may_name_trumps():
    table = with_seat_2_as_dog("2H 3H KH | 5H 6H 7H | AH", cuts=["2S 3S AS"])
    table.play("5H AH 2H, 3H 6H, 7H KH")
    assert (table.board.dogs, table.board.card_counts) == ((), (2, 2, 2))
    assert (table.on_turn, table.legal) == (2, "C D H S")


def test_a_dog_that_takes_no_trick_is_knocked_out():
    table = with_seat_2_as_dog("2H 3H KH | 5H 6H 7H | 2D")
    table.play("5H 2D 2H, 6H 3H, 7H KH")
    assert table.last(HandEnded).knocked_out == (2,)


def test_the_deal_passes_to_a_dog_like_anyone_else():
    table = TableTop("2H 3H 4H | AS KS 2S | AH 3S 4S | 9C", dealer=2)
    table.play("2H 2S AH, 3S 3H AS, KS 4S 4H")
    assert (table.board.dogs, table.board.dealer) == ((0,), 0)
