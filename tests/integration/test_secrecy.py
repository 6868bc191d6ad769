"""While a game runs, no stream, call, NATS message or log line tells of what is hidden."""

import hashlib
import re

import pytest
from structlog.testing import capture_logs

from tests.support.wire import Wire, WireGame, move_command, randomness_command, refused
from whist.v1.events_pb2 import Event


async def raw_updates_until(stream, sequence):
    updates = [(await stream.read()).update]
    while updates[-1].sequence < sequence:
        updates.append((await stream.read()).update)
    return updates


def hidden_from(viewer, rows):
    """The encoded form of each secret, and of each card that another seat still holds."""
    events = [Event.FromString(row["body"]) for row in rows]
    played = [event.card_played.card for event in events]
    hidden = [row["hash"] for row in rows] + [events[0].game_opened.secret]
    for event in events:
        if event.randomness_added.seat != viewer:
            hidden.append(event.randomness_added.randomness)
        for seat, holding in enumerate(event.hand_dealt.holdings):
            if seat != viewer:
                held = (card for card in holding.cards if card not in played)
                hidden += [b"\x04" + card.SerializeToString() for card in held]
    return [secret for secret in hidden if secret]


@pytest.mark.parametrize("viewer", [0, 1, 2, None])
async def test_a_viewer_is_sent_nothing_that_is_hidden_from_them(node, deployment, viewer):
    game = await WireGame.opened(node)
    wire = Wire.of(node, await node.client()) if viewer is None else game.seats[viewer]
    live = wire.watch(game.id) if viewer is None else (await wire.join(game.id))[0]
    for number, seat in enumerate(game.seats):
        await seat.submit(game.id, randomness_command(hashlib.sha256(bytes(number)).digest()))
    *_, sequence = await game.play(moves=2)

    hidden = hidden_from(
        viewer, await (await deployment.admin()).fetch("table eventlog.events order by 1")
    )
    assert len(hidden) > 20
    for updates in (
        await raw_updates_until(live, sequence),
        await raw_updates_until(wire.watch(game.id, after=0), sequence),
        [await wire.get(game.id)],
    ):
        sent = b"".join(update.SerializeToString() for update in updates)
        assert [secret for secret in hidden if secret in sent] == []
    with refused("GAME_NOT_FINISHED"):
        await game.clients[viewer or 0].replay(game.id)


async def test_nats_and_the_logs_tell_of_no_card(node, deployment):
    overheard = await (await deployment.nats()).subscribe(f"{deployment.name}.>")
    with capture_logs() as logs:
        game = await WireGame.dealt(node)
        seat, update = await game.on_turn()
        other = await next(each for each in game.seats if each is not seat).get(game.id)
        with refused("CARD_NOT_HELD"):
            await seat.submit(game.id, move_command(update, {"card": other.view.cards[0]}))
        await game.play(moves=2)
    assert any(line.get("reason") == "CARD_NOT_HELD" for line in logs)
    assert not re.search(r"\b[2-9TJQKA][CDHS]\b|SUIT_|RANK_|\\x", repr(logs))

    news = b"".join([(await overheard.next_msg()).data for _ in range(overheard.pending_msgs)])
    assert game.id.encode() in news
    rows = await (await deployment.admin()).fetch("table eventlog.events order by 1")
    assert [secret for secret in hidden_from(None, rows) if secret in news] == []
