"""A viewer's picture of a game in progress, to and from the wire."""

from collections.abc import Iterable

from whist.v1 import table_pb2 as pb
from whist.v1.cards_pb2 import SUIT_UNSPECIFIED
from whist_protocol.cards import (
    ENCODED_CARDS,
    ENCODED_MOVES,
    ENCODED_SUITS,
    decode_card,
    decode_cards,
    decode_rules,
    decode_suit,
    encode_cards,
)
from whist_protocol.events import decode_cut, decode_result, decode_turn, encode_cut
from whist_rules import KNOCK, Board, Play, Trick, View


def encode_view(view: View) -> pb.GameView:
    """The rules' part of a `GameView`. The table adds how the game opened and ended."""
    board = view.board
    by_seat = zip(board.card_counts, board.tricks_won, board.out_after_hand, strict=True)
    return pb.GameView(
        seat=view.seat,
        cards=encode_cards(view.cards),
        seats=[
            pb.SeatView(card_count=count, tricks_won=won, out_after_hand=out)
            for count, won, out in by_seat
        ],
        hand=board.hand,
        hand_size=board.size,
        dealer=board.dealer,
        dogs=board.dogs,
        lives_used=board.lives_used,
        cuts=[pb.Cut(cards=encode_cut(cut)) for cut in board.cuts],
        caller=board.contenders[0] if board.contenders else None,
        turn_up=ENCODED_CARDS[board.turn_up] if board.turn_up else None,
        trumps=ENCODED_SUITS[board.trumps] if board.trumps else SUIT_UNSPECIFIED,
        tricks=[pb.Trick(plays=_encode_plays(plays), winner=won) for plays, won in board.tricks],
        plays=_encode_plays(board.plays),
    )


def decode_view(update: pb.Update) -> View:
    view = update.view
    callers = (view.caller,) if view.HasField("caller") else ()
    board = Board(
        seats=len(view.seats),
        rules=decode_rules(view.opened.setup.rules, len(view.seats)),
        card_counts=tuple(seat.card_count for seat in view.seats),
        tricks_won=tuple(seat.tricks_won for seat in view.seats),
        out_after_hand=tuple(seat.out_after_hand for seat in view.seats),
        hand=view.hand,
        size=view.hand_size,
        dealer=view.dealer,
        dogs=tuple(view.dogs),
        lives_used=tuple(view.lives_used),
        contenders=callers,
        cuts=tuple(decode_cut(cut.cards) for cut in view.cuts),
        turn_up=decode_card(view.turn_up) if view.HasField("turn_up") else None,
        trumps=decode_suit(view.trumps) if view.trumps else None,
        tricks=tuple(Trick(_decode_plays(trick.plays), trick.winner) for trick in view.tricks),
        plays=_decode_plays(view.plays),
        turn=decode_turn(update.turn) if update.HasField("turn") else None,
        result=decode_result(view.ended),
    )
    return View(view.seat if view.HasField("seat") else None, board, decode_cards(view.cards))


def _encode_plays(plays: Iterable[Play]) -> list[pb.Play]:
    return [pb.Play(seat=seat, move=ENCODED_MOVES[move]) for seat, move in plays]


def _decode_plays(plays: Iterable[pb.Play]) -> tuple[Play, ...]:
    return tuple(
        Play(play.seat, KNOCK if play.move.HasField("knock") else decode_card(play.move.card))
        for play in plays
    )
