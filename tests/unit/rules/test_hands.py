from tests.support.table_top import TableTop
from whist_rules import CutMade, GameWon, HandEnded, Refusal, Suit, TurnBegan, TurnKind, standings

# Seat 0 takes two tricks and seat 1 takes one.
TWO_TO_ONE = "AS KS 2H | 2S 3S AH | 9C"
TWO_TO_ONE_PLAY = "AS 2S, KS 3S, 2H AH"
# Dealt by seat 0, which takes two tricks. Seats 1 and 2 then take one each.
THREE_SEATS = "AS KS 2H 2D | 2S 3S AH 3D | 4S 5S 3H AD | 9C"
THREE_SEATS_PLAY = "2S 4S AS, KS 3S 5S, 2H AH 3H, 3D AD 2D"
# One trick each.
TIED = "AS 2H | 2S AH | 9C"
TIED_PLAY = "AS 2S, 2H AH"


def test_each_hand_has_one_card_fewer():
    table = TableTop(TWO_TO_ONE)
    table.play(TWO_TO_ONE_PLAY)
    assert table.board.card_counts == (2, 2)


def test_the_deal_passes_left():
    table = TableTop(THREE_SEATS, dealer=0)
    table.play(THREE_SEATS_PLAY)
    assert table.board.dealer == 1


def test_whoever_took_most_tricks_names_any_suit_after_seeing_the_new_cards():
    table = TableTop(THREE_SEATS, "4D 5D 6D | 7D 8D 9D | TD JD QD", dealer=0)
    assert table.play(THREE_SEATS_PLAY)[-1] == TurnBegan(13, 0, TurnKind.CALL_TRUMPS)
    assert (str(table.game.holdings[0]), table.board.turn_up) == ("(4D, 5D, 6D)", None)
    assert table.legal == "C D H S"
    assert table.attempt("4D") is table.attempt("knock") is Refusal.MUST_CALL_TRUMPS
    table.play("hearts")
    assert (table.board.trumps, table.on_turn) == (Suit.HEARTS, 2)


def test_players_tied_for_most_tricks_cut_and_the_highest_rank_names_trumps():
    table = TableTop(TIED, cuts=["9S TC"])
    table.play(TIED_PLAY)
    assert (table.on_turn, table.board.turn.kind) == (1, TurnKind.CALL_TRUMPS)


def test_only_those_who_cut_the_highest_rank_cut_again_and_suits_never_decide():
    table = TableTop("AS 2H 2D | 2S AH 3D | 3S 3H AD | 9C", cuts=["KC 4H KS", "2S 3C"])
    events = table.play("AS 2S 3S, 2H AH 3H, 3D AD 2D")
    cuts = [event for event in events if isinstance(event, CutMade)]
    assert [[seat for seat, _ in cut.cards] for cut in cuts] == [[0, 1, 2], [0, 2]]
    assert table.on_turn == 2


def test_a_player_with_no_trick_is_knocked_out_and_dealt_nothing():
    table = TableTop("AS KS 2H | 2S 3S AH | 2D 3D 4D | 9C", dogs_life="none")
    table.play("AS 2S 2D, KS 3S 3D, 2H AH 4D")
    assert table.last(HandEnded).knocked_out == (2,)
    assert table.board.card_counts == (2, 2, 0)


def test_the_deal_passes_left_even_when_the_dealer_has_gone_out():
    table = TableTop("AS KS 2H | 2S 3S AH | 2D 3D 4D | 9C", dogs_life="none", dealer=2)
    table.play("AS 2S 2D, KS 3S 3D, 2H AH 4D")
    assert table.board.dealer == 0


def test_the_deal_skips_a_seat_that_is_out():
    table = TableTop("2H 3H 4H | AS KS 2S | AH 3S 4S | 9C", dogs_life="none", dealer=2)
    table.play("2H 2S AH, 3S 3H AS, KS 4S 4H")
    assert (table.board.seats_in, table.board.dealer) == ((1, 2), 1)


def test_the_lead_skips_a_seat_that_is_out():
    table = TableTop("AS KS 2H | 2D 3D 4D | 2S 3S AH | 9C", dogs_life="none")
    table.play("AS 2D 2S, KS 3D 3S, 2H 4D AH, spades")
    assert (table.board.dealer, table.on_turn) == (0, 2)


def test_taking_every_trick_wins_at_once_with_the_dogs_life_unused():
    table = TableTop("AS KS QS | 2H 3H 4H | 2D 3D 4D | 9C")
    assert table.play("AS 2H 2D, KS 3H 3D, QS 4H 4D")[-2:] == [
        HandEnded((3, 0, 0), new_dogs=(), knocked_out=(1, 2), contenders=()),
        GameWon(winner=0, places=(1, 2, 2)),
    ]


def test_a_later_exit_beats_an_earlier_one_and_equal_exits_share_a_place():
    table = TableTop(
        "AS 2H 2D | 2S AH 3D | 3S 3H AD | 4S 4H 4D | 9C",
        "AS KS | 2H 3H | 2D 3D",
        cuts=["AS 2S 3S"],
        dogs_life="none",
    )
    table.play("AS 2S 3S 4S, 2H AH 3H 4H, 3D AD 4D 2D")
    table.play("spades, 2H 2D AS, KS 3H 3D")
    assert table.board.result == GameWon(winner=0, places=(1, 2, 2, 4))


def test_resigners_stand_last_the_earliest_lowest_and_the_rest_close_up():
    assert standings(places=(1, 2, 2, 4), resigned=[]) == (1, 2, 2, 4)
    assert standings(places=(1, 2, 2, 4), resigned=[0]) == (4, 1, 1, 3)
    assert standings(places=(1, 2, 2, 4), resigned=[1, 3]) == (1, 4, 2, 3)
