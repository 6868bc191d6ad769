"""ChatService."""

from whist.v1 import chat_pb2 as pb
from whist.v1.chat_pb2_grpc import ChatServiceStub
from whist_lobby.api.rooms import room_id_in
from whist_lobby.infrastructure.changes import send_changes
from whist_lobby.infrastructure.environment import Environment
from whist_lobby.rooms import chat
from whist_lobby.rooms.store import read_room
from whist_service.access.tokens import Caller
from whist_service.calls.api import Api
from whist_service.calls.inputs import check_request_id, check_text
from whist_service.calls.streams import Stream


def chat_api(env: Environment) -> Api[ChatServiceStub]:
    api = Api(ChatServiceStub)

    @api.unary(api.rpc.SendMessage)
    async def _(request: pb.SendMessageRequest, caller: Caller) -> pb.SendMessageResponse:
        room_id, text = room_id_in(request), check_text(request.text, "a message")
        request_id = check_request_id(request.request_id)
        message = await chat.send_message(env, room_id, caller, text, request_id)
        return pb.SendMessageResponse(message=message)

    @api.stream(api.rpc.WatchChat)
    async def _(request: pb.WatchChatRequest, stream: Stream[pb.WatchChatResponse]) -> None:
        room_id, after = room_id_in(request), request.after_number
        (await read_room(env.database, room_id)).check_visible_to(stream.caller)
        limit = chat.KEPT_PER_ROOM if after else chat.HISTORY_ON_JOINING

        async def read() -> pb.WatchChatResponse:
            nonlocal after, limit
            messages = await chat.messages_after(env, room_id, stream.caller, after, limit)
            after, limit = messages[-1].number if messages else after, chat.KEPT_PER_ROOM
            return pb.WatchChatResponse(messages=messages)

        with env.room_changes.watch(room_id, stream.caller.id) as changed:
            await send_changes(stream, changed, read, heartbeat=pb.WatchChatResponse())

    @api.unary(api.rpc.SetChat)
    async def _(request: pb.SetChatRequest, caller: Caller) -> pb.SetChatResponse:
        room = await chat.set_chat(env, room_id_in(request), caller, request.disabled)
        return pb.SetChatResponse(room=room.to_proto())

    return api
