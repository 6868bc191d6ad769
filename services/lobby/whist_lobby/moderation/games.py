"""Acts on rooms and games. Most are carried out by the table or the ledger."""

import structlog
from structlog.contextvars import bound_contextvars

from whist.v1.admin_pb2 import Act
from whist_lobby.audit_log import pending_acts, record_act, settle_act
from whist_lobby.infrastructure.environment import Environment
from whist_lobby.rooms.members import shut_down_room
from whist_protocol.errors import WhistError

log = structlog.get_logger()


async def close_room(env: Environment, act: Act) -> None:
    async with env.database.transaction() as connection:
        if await record_act(connection, act, env.now()):
            await shut_down_room(env, connection, act.target_id)
    await env.room_changes.announce(act.target_id)


async def record_and_deliver(env: Environment, act: Act) -> None:
    """Void, annul or rebuild. It is recorded first, so no crash leaves it done and unrecorded."""
    await record_act(env.database, act, env.now(), "pending")
    await _deliver(env, act)


async def deliver_pending_acts(env: Environment) -> None:
    for act in await pending_acts(env.database):
        try:
            await _deliver(env, act)
        except WhistError as error:
            if error.retryable:
                raise
            log.info("an operator's act was refused", act_id=act.id, why=error.reason)


async def _deliver(env: Environment, act: Act) -> None:
    try:
        with bound_contextvars(request_id=act.id):
            await env.clients.carry_out(act)
            log.info("an operator's act was carried out", action=act.action)
    except WhistError as error:
        if not error.retryable:
            await settle_act(env.database, act, "refused")
        raise
    await settle_act(env.database, act, "done")
