"""Streams that the server ends at once. A proxy can lose what they say, and faults seldom tell."""

import asyncio
import uuid

import grpc

from whist.v1 import table_pb2 as pb
from whist.v1.table_pb2_grpc import TableServiceStub
from whist_client import Client, WhistError
from whist_protocol.channels import bearer, open_channel


async def check_short_streams(address):
    async with Client(address, patience_s=1) as client:
        await client.sign_in_as_guest()
        room = await client.create_room(2)
        game_id = await client.start_game(room.id, ["easy"])
        async with client.sit(game_id) as game:
            await game.resign()
            await game.result()
        problems = []
        if not await _is_told_the_end(address, client.session.access_token, game_id):
            problems.append("the edge lost the end of a game")
        try:
            async with client.sit(str(uuid.uuid4())):
                problems.append("a game that does not exist was joined")
        except WhistError as error:
            if error.retryable:
                problems.append(f"the edge hid a refusal: {error!r}")
        return problems


async def _is_told_the_end(address, token, game_id):
    async with open_channel(address) as channel:
        stream = TableServiceStub(channel).Play(metadata=[bearer(token)])
        await stream.write(pb.PlayRequest(join=pb.WatchGameRequest(game_id=game_id)))
        await asyncio.sleep(0.1)  # As a busy client would.
        try:
            return (await stream.read()).update.phase == pb.PHASE_OVER
        except grpc.aio.AioRpcError:
            return False
