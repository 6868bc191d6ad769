"""Checks stored games by docs/auditors/fairness.md alone, with none of our own fairness code."""

import hashlib
import hmac
from itertools import count

from cryptography.hazmat.primitives.serialization import load_pem_public_key

from tests.support.wire import (
    WireGame,
    events_until,
    play_out,
    randomness_command,
    refused,
    start_in_a_room,
)
from whist.v1.events_pb2 import ACTOR_CLOCK, Event
from whist.v1.proofs_pb2 import Seal
from whist.v1.table_pb2 import PHASE_RANDOMNESS


def frame(*fields):
    encoded = [field if isinstance(field, bytes) else str(field).encode() for field in fields]
    return b"".join(len(field).to_bytes(4, "big") + field for field in encoded)


def stream_of(seed, *label):
    return (byte for n in count() for byte in hmac.digest(seed, frame(*label, n), "sha256"))


def below(bound, stream):
    return next(byte for byte in stream if byte < 256 - 256 % bound) % bound


def pack_from(stream):
    pack = [(suit, rank) for suit in range(1, 5) for rank in range(2, 15)]
    for i in range(51, 0, -1):
        j = below(i + 1, stream)
        pack[i], pack[j] = pack[j], pack[i]
    return iter(pack)


async def test_a_stored_game_proves_its_commitment_chain_seal_and_deals(node, deployment):
    clients = await node.clients(7)
    _, game_id = await start_in_a_room(clients)
    played = await play_out(clients, game_id)
    rows = await (await deployment.connect()).fetch("select * from eventlog.events order by 1")
    events = [Event.FromString(row["body"]) for row in rows]
    key = load_pem_public_key((deployment.servers.secrets / "seal_public_key.pem").read_bytes())
    key_id = hashlib.sha256(key.public_bytes_raw()).hexdigest()[:16]

    secret, commitment = events[-1].game_ended.secret, played[0].opened.commitment
    seats = frame(*(f"player:{client.player.id}" for client in clients))
    rules = "starting_cards=7 dogs_life=first break_trumps=false trumps=called first_lead=eldest"
    promised = (
        key_id,
        game_id,
        1,
        1,
        seats,
        frame(*rules.split()),
        hashlib.sha256(secret).digest(),
    )
    key.verify(commitment.signature, frame("whist/commitment/1", *promised))

    link = bytes(32)
    for row in rows:
        link = hashlib.sha256(link + row["body"]).digest()
        assert row["hash"] == link
    seal = Seal.FromString(rows[-1]["seal"])
    key.verify(seal.signature, frame("whist/seal/1", key_id, game_id, len(rows), link))
    assert seal == played[0].latest.seal

    randomness = [game.randomness for game in played]
    assert len(set(randomness)) == 7
    seed = hmac.digest(secret, frame("whist/seed/1", game_id, *randomness), "sha256")
    hand = cut_round = 0
    for event in events:
        if event.HasField("cut_made"):
            cut_round += 1
            pack = pack_from(stream_of(seed, "whist/cut/1", hand + 1, cut_round))
            assert all((cut.card.suit, cut.card.rank) == next(pack) for cut in event.cut_made.cards)
        elif event.HasField("hand_dealt"):
            hand, cut_round, dealt = hand + 1, 0, event.hand_dealt
            pack = pack_from(stream_of(seed, "whist/deal/1", hand))
            for holding in dealt.holdings:
                cards = [(card.suit, card.rank) for card in holding.cards]
                assert cards == sorted(next(pack) for _ in cards)
            if hand == 1:
                assert (dealt.turn_up.suit, dealt.turn_up.rank) == next(pack)
                assert dealt.dealer == below(7, stream_of(seed, "whist/lot/1"))
    assert hand >= 1


async def test_the_deal_goes_ahead_without_a_latecomer_even_on_a_fresh_replica(node, deployment):
    game = await WireGame.opened(node)
    await game.seats[0].submit(game.id, randomness_command(bytes(range(32))))
    await game.seats[1].submit(game.id, randomness_command())
    await node.stop()
    game = game.through(await deployment.start("table"))
    deployment.clock.advance(9.999)
    waiting = await game.seats[2].get(game.id)
    assert (waiting.phase, waiting.randomness_wanted) == (PHASE_RANDOMNESS, True)
    deployment.clock.advance(2)
    closed = (await events_until(game.seats[2].watch(game.id, after=3), 4))[0]
    assert (closed.actor, closed.randomness_closed.late_seats) == (ACTOR_CLOCK, [2])
    with refused("RANDOMNESS_CLOSED"):
        await game.seats[2].submit(game.id, randomness_command(bytes(32)))
