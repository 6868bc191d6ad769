"""Prints TypeScript types for the public API as the gateway's JSON, to check the pages against."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from google.protobuf import descriptor_pb2 as pb

from whist_protocol.public_api import PUBLIC_API

Field: Final = pb.FieldDescriptorProto
_AS_TEXT: Final = (Field.TYPE_STRING, Field.TYPE_BYTES, Field.TYPE_INT64)
# Any field that holds a message could be absent. Those that ever are say so in their comments.
_MAY_BE_ABSENT: Final = re.compile(r"\b(Set|[Uu]nset|if one was|once it is over)\b")


def read_protos() -> list[pb.FileDescriptorProto]:
    protos = Path(__file__).parent.parent / "protos"
    with tempfile.NamedTemporaryFile() as out:
        options = [f"-I{protos}", "--include_source_info", f"--descriptor_set_out={out.name}"]
        files = map(str, protos.glob("whist/v1/*.proto"))
        subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *options, *files], check=True)
        return list(pb.FileDescriptorSet.FromString(out.read()).file)


def type_of(field: pb.FieldDescriptorProto) -> str:
    if field.type_name.endswith("Entry"):
        return "Record<string, string>"
    if field.type_name.startswith(".whist."):
        name = field.type_name.rpartition(".")[2]
    elif field.type_name or field.type in _AS_TEXT:
        name = "string"
    else:
        name = "boolean" if field.type == Field.TYPE_BOOL else "number"
    return f"{name}[]" if field.label == Field.LABEL_REPEATED else name


def declarations(file: pb.FileDescriptorProto) -> Iterator[str]:
    comments = {tuple(at.path): at.leading_comments for at in file.source_code_info.location}
    for enum in file.enum_type:
        yield f"export type {enum.name} = {' | '.join(repr(each.name) for each in enum.value)};"
    for number, message in enumerate(file.message_type):
        yield f"export interface {message.name} {{"
        for place, field in enumerate(message.field):
            is_one_message = (
                field.type == Field.TYPE_MESSAGE and field.label != Field.LABEL_REPEATED
            )
            may_be_absent = field.HasField("oneof_index") or (
                is_one_message and _MAY_BE_ABSENT.search(comments[4, number, 2, place])
            )
            yield f"  {field.json_name}{'?' if may_be_absent else ''}: {type_of(field)};"
        yield "}"


def calls(name: str, streaming: bool) -> Iterator[str]:
    yield f"export interface {name} {{"
    for rpc in (rpc for api in PUBLIC_API for rpc in api.methods):
        if rpc.server_streaming == streaming and not rpc.client_streaming:
            types = f"request: Sent<{rpc.input_type.name}>; response: {rpc.output_type.name}"
            yield f'  "{rpc.containing_service.name}/{rpc.name}": {{ {types} }};'
    yield "}"


print("export type Sent<T> = T extends object ? { [K in keyof T]?: Sent<T[K]> } : T;")
print(*(line for file in read_protos() for line in declarations(file)), sep="\n")
print(*calls("Calls", streaming=False), *calls("Streams", streaming=True), sep="\n")
