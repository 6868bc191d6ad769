"""Mistakes in wiring that are caught before a server runs."""

import ast
import importlib
import sys
from pathlib import Path

from tests.support.processes import run

ROOT = Path(__file__).parents[2]
HANDLERS = """
from whist.v1 import chat_pb2 as pb
from whist.v1.chat_pb2_grpc import ChatServiceStub
from whist_service.access.tokens import Caller
from whist_service.calls.api import Api
from whist_service.calls.streams import Stream

api = Api(ChatServiceStub)

@api.unary(api.rpc.SetChat)
async def right(request: pb.SetChatRequest, caller: Caller) -> pb.SetChatResponse: raise OSError
@api.unary(api.rpc.SetChat)  # wrong
async def request(request: pb.WatchChatRequest, caller: Caller) -> pb.SetChatResponse: raise OSError
@api.unary(api.rpc.SetChat)  # wrong
async def response(request: pb.SetChatRequest, caller: Caller) -> pb.ChatMessage: raise OSError
@api.open_to_all(api.rpc.SetChat)  # wrong
async def caller(request: pb.SetChatRequest, caller: Caller) -> pb.SetChatResponse: raise OSError
@api.stream(api.rpc.WatchChat)  # wrong
async def sends(request: pb.WatchChatRequest, stream: Stream[pb.ChatMessage]) -> None: ...
"""


async def test_a_handler_with_the_wrong_message_type_fails_mypy(tmp_path):
    (file := tmp_path / "handlers.py").write_text(HANDLERS)
    outcome = await run(sys.executable, "-m", "mypy", "--follow-imports=silent", file)
    flagged = {int(line.split(":")[1]) for line in outcome.out.splitlines() if ": error:" in line}
    assert flagged == {n for n, line in enumerate(HANDLERS.splitlines(), 1) if "# wrong" in line}


def query_calls():
    """Each call such as `SQL.room(database, id=...)`, with the query that it names."""
    for file in [*ROOT.glob("services/*/whist_*/**/*.py"), *ROOT.glob("libs/*/whist_*/**/*.py")]:
        for call in ast.walk(ast.parse(file.read_text())):
            if isinstance(call, ast.Call) and "SQL." in (name := ast.unparse(call.func)):
                module = ".".join(file.relative_to(ROOT).with_suffix("").parts[2:])
                yield f"{module}: {name}", call, eval(name, vars(importlib.import_module(module)))


def test_every_query_is_called_with_the_arguments_that_it_declares():
    checked = 0
    for where, call, query in query_calls():
        given, declared = {each.arg for each in call.keywords}, set(query.parameters or ())
        has_more = None in given  # Some are passed as `**arguments`.
        assert given - {None} <= declared if has_more else given == declared, where
        checked += 1
    assert checked > 100
