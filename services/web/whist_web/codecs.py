"""Messages as browsers send and read them.

Decoding gives a function that reads the request. So the gateway reads only what it has admitted,
and refuses what it cannot read with a reason like any other.
"""

from collections.abc import Callable
from functools import partial
from typing import Final

from google.protobuf import json_format
from google.protobuf.message import Message

from whist_protocol.errors import Reason, WhistError
from whist_service.calls.streams import parse

Unread = Callable[[], Message]

MAX_JSON_BYTES: Final = 64 * 1024
MAX_JSON_COMMAS: Final = 2_000
"""The time to parse goes by the number of values, and this is counted without parsing."""
_LONGEST_EXPLANATION: Final = 160


class BinaryCodec:
    def name(self) -> str:
        return "proto"

    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Unread:
        return partial(parse, message_class, bytes(data))


class JsonCodec:
    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        """With zeros and empty lists written out, or seat 0 would be missing."""
        return json_format.MessageToJson(
            message, indent=None, ensure_ascii=False, always_print_fields_with_no_presence=True
        ).encode()

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Unread:
        return partial(_parse_json, message_class, data)


def _parse_json(message_class: type[Message], data: bytes | bytearray) -> Message:
    """Unknown names are refused, or a misspelt VISIBILITY_PRIVATE would make a public room."""
    if len(data) > MAX_JSON_BYTES or data.count(b",") > MAX_JSON_COMMAS:
        message = f"JSON may have {MAX_JSON_BYTES} bytes and {MAX_JSON_COMMAS} commas at most"
        raise WhistError.of(Reason.MESSAGE_TOO_LARGE, message)
    try:
        text = data.decode()
        if not text.lstrip().startswith("{"):
            raise json_format.ParseError("it must be an object")
        return json_format.Parse(text, message_class())
    except (json_format.ParseError, UnicodeError) as error:
        why = ascii(str(error).partition("\n")[0])[1:-1][:_LONGEST_EXPLANATION]
        message = f"the JSON is not a valid {message_class.__name__}: {why}"
        raise WhistError.of(Reason.MALFORMED_MESSAGE, message) from None
