import json

from tests.support.table_top import TableTop
from whist_rules import game_record


def play(seat, move, legal):
    return {"seat": seat, "move": move, "legal": legal.split()}


def test_the_record_tells_the_whole_game():
    table = TableTop("AS 2H | 2S AH | 2D 3D | 9C", "4H | 3H | KD", cuts=["5S 5C", "2S 9S"])
    table.play("AS 2S 2D, 2H AH 3D, diamonds, 3H KD 4H")
    record = json.loads(json.dumps(game_record(3, table.board.rules, table.events)))
    first, second = record.pop("hands")
    assert record == {
        "seats": 3,
        "rules": {
            "starting_cards": 2,
            "dogs_life": "first",
            "break_trumps": False,
            "trumps": "called",
            "first_lead": "eldest",
        },
        "winner": 2,
        "places": [2, 2, 1],
    }
    assert (first["turn_up"], first["trumps"], first["caller"]) == ("9C", "C", None)
    assert first["tricks"][0] == {
        "plays": [play(0, "AS", "2H AS"), play(1, "2S", "2S"), play(2, "2D", "2D 3D")],
        "winner": 0,
    }
    assert second == {
        "dealer": 0,
        "cards": {"0": ["4H"], "1": ["3H"], "2": ["KD"]},
        "seats_in": [0, 1, 2],
        "dogs": [2],
        "turn_up": None,
        "cuts": [{"0": "5S", "1": "5C"}, {"0": "2S", "1": "9S"}],
        "caller": 1,
        "trumps": "D",
        "tricks": [
            {"plays": [play(1, "3H", "3H"), play(2, "KD", "KD"), play(0, "4H", "4H")], "winner": 2}
        ],
        "knocked_out": [0, 1],
    }
