"""Honest games hold. A cheating server is caught and named, though it has the real key."""

import hashlib
from collections import Counter
from unittest.mock import patch

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

from tests.support.forgery import KEYS, first, played, sealed
from tests.support.random_games import SEAT_COUNTS, every_mix_of_rules
from whist.v1.events_pb2 import ACTOR_BOT, ACTOR_CLOCK, ACTOR_PLAYER, Event
from whist_audit import Keys, ProofError, verify
from whist_audit.explain import not_proved
from whist_fairness.proofs import is_signed
from whist_fairness.shuffle import FairChance
from whist_rules import HouseRules


@pytest.mark.parametrize("seats", SEAT_COUNTS)
def test_whatever_an_honest_table_records_holds(seats):
    kinds = Counter()
    for seed, rules in enumerate(list(every_mix_of_rules(seats))[::3]):
        events = played(seed, seats, rules, mishaps=0.3)
        assert verify(sealed(events), KEYS).events == events
        kinds.update(event.WhichOneof("kind") for event in events)
    assert {"seat_taken_over", "seat_reclaimed", "player_resigned", "clock_extended"} <= set(kinds)


def game_with(*kinds, mishaps=0.0):
    for seed in range(500):
        events = played(seed, 4, mishaps=mishaps)
        if all(any(event.HasField(kind) for event in events) for kind in kinds):
            return events
    raise AssertionError(f"no game has {kinds}")


def check_is_caught(events, culprit, saying):
    with pytest.raises(ProofError, match=saying) as caught:
        verify(sealed(events), KEYS)
    assert caught.value.sequence == culprit.sequence


def test_a_table_that_stacks_its_second_deal_and_plays_on():
    honest = FairChance.pack_to_deal

    def stacked(chance, hand):
        return sorted(honest(chance, hand)) if hand == 2 else honest(chance, hand)

    with patch.object(FairChance, "pack_to_deal", stacked):
        events = game_with("trumps_called")
    second_deal = [event for event in events if event.HasField("hand_dealt")][1]
    check_is_caught(events, second_deal, "the deal does not follow")


def test_a_table_that_picks_the_first_dealer():
    honest = FairChance.first_dealer
    with patch.object(FairChance, "first_dealer", lambda c, seats: (honest(c, seats) + 1) % seats):
        events = played(1)
    check_is_caught(events, first(events, "hand_dealt"), "the deal does not follow")


def test_a_table_that_allows_a_revoke():
    with patch("whist_rules.trick.suit_led", lambda _: None):
        events = played(1, 4)
    with pytest.raises(ProofError, match=r"event \d+: seat \d's move \w\w is illegal: must follow"):
        verify(sealed(events), KEYS)


def shift(message, field, by):
    setattr(message, field, getattr(message, field) + by)


def name_another_winner(event):
    result = event.game_ended.result
    result.winner = (result.winner + 1) % 4


def pass_the_trick(event):
    event.trick_taken.seat = (event.trick_taken.seat + 1) % 4


FOULS = [
    ("game_ended", name_another_winner, "the winner or the places"),
    ("game_ended", lambda e: e.game_ended.result.standings.append(1), "the standings are wrong"),
    ("game_ended", lambda e: setattr(e.game_ended, "secret", bytes(32)), "the secret revealed"),
    ("game_opened", lambda e: setattr(e.game_opened, "secret", bytes(32)), "committed to"),
    ("trick_taken", pass_the_trick, "the trick does not go"),
    ("hand_ended", lambda e: e.hand_ended.knocked_out.append(9), "knock-outs are wrong"),
    ("cut_made", lambda e: e.cut_made.contenders.append(9), "the cut does not follow"),
    ("turn_began", lambda e: shift(e.turn_began.deadline, "seconds", -25), "the deadline is not"),
    ("turn_began", lambda e: shift(e.turn_began, "number", 1), "the turn is not"),
    ("card_played", lambda e: setattr(e, "actor", ACTOR_CLOCK), "29 s before its deadline"),
    ("card_played", lambda e: setattr(e, "actor", ACTOR_BOT), "moves for a player who has"),
    ("card_played", lambda e: shift(e.time, "seconds", -60), "its time is before"),
    ("card_played", lambda e: setattr(e.card_played.card, "rank", 99), "does not exist"),
    (
        "card_played",
        lambda e: e.MergeFrom(Event(actor=1, seat_taken_over={})),
        "before two missed turns",
    ),
    (
        "card_played",
        lambda e: e.MergeFrom(Event(actor=1, clock_extended={"turn": 1})),
        "shortens the clock",
    ),
    ("card_played", lambda e: e.game_ended.result.SetInParent(), "before the game is played out"),
    ("card_played", lambda e: e.ClearField("card_played"), "newer version"),
    ("randomness_closed", lambda e: setattr(e, "actor", 99), "not that actor's"),
    ("game_ended", lambda e: shift(e.time, "seconds", 10**15), "out of range"),
    ("randomness_added", lambda e: setattr(e.randomness_added, "declined", True), "wrong length"),
]


@pytest.mark.parametrize(("kind", "foul", "saying"), FOULS, ids=[row[2] for row in FOULS])
def test_one_false_event_is_named(kind, foul, saying):
    events = game_with("cut_made")
    foul(culprit := first(events, kind))
    check_is_caught(events, culprit, saying)


def test_a_clock_one_millisecond_early():
    events = game_with("seat_taken_over", mishaps=0.3)
    move = first(events, "card_played", ACTOR_CLOCK)
    move.time.FromMilliseconds(move.time.ToMilliseconds() - 1)
    check_is_caught(events, move, r"0\.001 s before its deadline")


def test_dealing_early_to_leave_out_someones_randomness():
    events = played(1)
    closed = first(events, "randomness_closed")
    closed.randomness_closed.late_seats.append(events.pop(1).randomness_added.seat)
    check_is_caught(events, closed, "before the deadline for randomness")


def test_a_record_that_stops_short_or_runs_on():
    events = played(1)
    check_is_caught(events[:9], events[8], "stops before the game's end")
    extra = Event(time=events[-1].time, actor=ACTOR_PLAYER, player_resigned={})
    check_is_caught([*events, extra], extra, "after the game's end")


def test_terms_that_differ_from_the_commitment():
    events = played(1)
    events[0].game_opened.setup.rules.break_trumps = True
    with pytest.raises(ProofError, match="the signature on the commitment is false"):
        verify(sealed(events), KEYS)


def test_a_forger_without_the_key():
    events, other = played(1), Ed25519PrivateKey.generate()
    with pytest.raises(ProofError, match="wrong key: the seal names"):
        verify(sealed(events, other), KEYS)
    with pytest.raises(ProofError, match="wrong key: the commitment names"):
        verify(sealed(events, other), Keys([other.public_key()]))


def test_the_verdict_says_which_seats_added_no_randomness():
    for seed in range(500):
        verdict = verify(sealed(played(seed, 4, HouseRules(starting_cards=1), 0.3)), KEYS)
        if len(verdict.findings.late) == len(verdict.findings.declined) == 1:
            break
    answers = [e.randomness_added for e in verdict.events if e.HasField("randomness_added")]
    (declined,) = (answer.seat for answer in answers if answer.declined)
    (late,) = first(verdict.events, "randomness_closed").randomness_closed.late_seats
    said = "\n".join(not_proved(verdict, {}))
    assert f"from seat {declined}: recorded as declining" in said
    assert f"from seat {late}: recorded as late" in said


def test_a_signature_that_browsers_accept_and_libsodium_refuses_is_good_evidence():
    """Its R is the neutral point, which only the key's holder can make."""
    seed, neutral, message = bytes(32), (1).to_bytes(32, "little"), b"an answer"
    key = bytes(SigningKey(seed).verify_key)
    secret = int.from_bytes(hashlib.sha512(seed).digest()[:32], "little") & (2**254 - 8) | 2**254
    challenge = int.from_bytes(hashlib.sha512(neutral + key + message).digest(), "little")
    order = 2**252 + 27742317777372353535851937790883648493
    signature = neutral + (challenge * secret % order).to_bytes(32, "little")
    with pytest.raises(BadSignatureError):
        VerifyKey(key).verify(message, signature)
    assert is_signed(key, signature, message)
    assert not is_signed(key, signature, b"another")
    assert not is_signed(key[1:], signature, message)
    assert not is_signed(key, signature[1:], message)
