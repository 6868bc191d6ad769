"""What the lobby has the table do: open a game, say whose turn it is, void a game and annul one."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Final

import structlog
from google.protobuf.message import DecodeError

from whist.v1.events_pb2 import Event, GameAnnulled, GameSetup, Ruling
from whist.v1.evidence_pb2 import TournamentGame
from whist.v1.proofs_pb2 import SealedRecord
from whist.v1.table_control_pb2 import GameTurn, MovedSeats
from whist_eventlog.store import Addition, game_not_found, read_event
from whist_fairness.proofs import CHAIN_START, annulment_id
from whist_fairness.shuffle import SECRET_BYTES
from whist_protocol.errors import Reason, WhistError
from whist_protocol.events import seats_that_moved
from whist_service.calls.request_ids import current_request_id
from whist_table.audience.turns import follow_turns
from whist_table.game.commands import Void
from whist_table.game.recording import annulment, first_event
from whist_table.replica.replica import Replica

log = structlog.get_logger()
_SIGNED_PER_LOOP_TURN: Final = 25
LONGEST_LIVE_TURN_S: Final = 3600
"""With longer turns, players are seldom there as the game opens. So a pledge gets a whole turn."""


async def open_game(
    replica: Replica,
    game_id: str,
    setup: GameSetup,
    pledges: Mapping[str, bytes] = {},
    tournament: TournamentGame | None = None,
) -> None:
    await replica.intake.wait_turn()
    env = replica.env
    secret = env.fixed_secrets.get(game_id) or env.random.randbytes(SECRET_BYTES)
    now_ms, turn_s = replica.time.now(), setup.turn_timeout.seconds
    is_by_post = turn_s > LONGEST_LIVE_TURN_S and any(pledges.values())
    due_ms = now_ms + (turn_s if is_by_post else env.settings.randomness_timeout_s) * 1000
    first = first_event(
        game_id,
        setup,
        secret,
        env.signer,
        now_ms,
        due_ms,
        current_request_id(),
        pledges,
        tournament,
    )
    if await replica.writer.append(Addition(game_id, CHAIN_START, [first], due_ms)):
        log.info("game opened", game_id=game_id, seats=len(setup.seats))
    # An earlier call won, and only the secret that it stored counts.
    elif (await env.store.game(game_id))[0].event.game_opened.setup != setup:
        raise WhistError.of(Reason.GAME_EXISTS, "that id is taken by a different game")


async def find_turns(replica: Replica, known: dict[str, GameTurn]) -> list[GameTurn]:
    """From the log and not the cache, which would come to hold every replica's games."""
    sequences, further = {id_: game.sequence for id_, game in known.items()}, []
    for game_id, bodies in (await replica.env.store.bodies_after(sequences)).items():
        try:
            follow_turns(known[game_id], map(Event.FromString, bodies))
            further.append(known[game_id])
        except (DecodeError, IndexError) as error:
            replica.metrics.set_aside(game_id, error)
    return further


async def find_moved_seats(replica: Replica, game_ids: list[str]) -> dict[str, MovedSeats]:
    found = {}
    for game_id in game_ids:  # One at a time, so that moves go on while hundreds are read.
        bodies = (await replica.env.store.bodies_after({game_id: 0})).get(game_id, [])
        try:
            found[game_id] = MovedSeats(seats=seats_that_moved(map(Event.FromString, bodies)))
        except DecodeError as error:
            replica.metrics.set_aside(game_id, error)
    return found


async def void_game(replica: Replica, game_id: str, ruling: Ruling) -> None:
    """Call it from a task that a hang-up cannot cancel."""
    with replica.games.use(game_id) as runner:
        await runner.void(Void(ruling))
    log.info("game voided", game_id=game_id, act_id=ruling.act_id)


async def annul_game(replica: Replica, game_id: str, ruling: Ruling) -> None:
    if refusals := await annul_games(replica, {game_id: ruling}):
        raise refusals[game_id]


async def annul_games(replica: Replica, rulings: Mapping[str, Ruling]) -> dict[str, WhistError]:
    """By game id. Returns the refusals; the rest are committed together.

    An annulment is a sealed record of its own, which leaves the game's untouched.
    """
    env, refusals, annulments = replica.env, {}, []
    for game_id, ruling in rulings.items():
        try:
            last_hash = _last_hash_if_annullable(await env.store.record(game_id))
            annulments.append(GameAnnulled(game_id=game_id, last_hash=last_hash, ruling=ruling))
        except WhistError as error:
            if error.retryable:
                raise
            refusals[game_id] = error
    now_ms, additions = replica.time.now(), []
    for annulled in annulments:
        stored = annulment(annulled, env.signer, now_ms)
        additions.append(Addition(annulment_id(annulled.game_id), CHAIN_START, [stored], now_ms))
        if len(additions) % _SIGNED_PER_LOOP_TURN == 0:
            await asyncio.sleep(0)  # Moves go on while hundreds are signed.
    appended = await replica.writer.append_together(additions)
    for annulled in annulments:
        record_id = annulment_id(game_id := annulled.game_id)
        earlier = None if record_id in appended else await env.store.record(record_id)
        if earlier and read_event(earlier.bodies[0]).game_annulled.ruling != annulled.ruling:
            message = "the game has already been annulled"
            refusals[game_id] = WhistError.of(Reason.ALREADY_ANNULLED, message)
        else:
            log.info("game annulled", game_id=game_id, act_id=annulled.ruling.act_id)
    return refusals


def _last_hash_if_annullable(game: SealedRecord | None) -> bytes:
    if game is None:
        raise game_not_found()
    if not game.HasField("seal"):
        raise WhistError.of(Reason.GAME_NOT_FINISHED, "the game is still live; void it instead")
    with suppress(DecodeError):  # A damaged game may be the very one to annul.
        last = Event.FromString(game.bodies[-1])
        if last.HasField("game_annulled"):
            raise game_not_found()
        if last.game_ended.HasField("voided"):
            raise WhistError.of(Reason.GAME_VOIDED, "the game was voided, and counts for nobody")
    return game.seal.last_hash
