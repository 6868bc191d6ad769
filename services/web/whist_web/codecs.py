"""Messages as browsers send and read them.

A request that cannot be read is returned as an error, and not raised, so that the gateway can
refuse it with a reason like any other.
"""

from typing import Final

from google.protobuf import json_format
from google.protobuf.message import Message

from whist_protocol.errors import Reason, WhistError
from whist_service.calls.streams import parse

_LONGEST_EXPLANATION: Final = 160


class BinaryCodec:
    def name(self) -> str:
        return "proto"

    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Message | WhistError:
        try:
            return parse(message_class, bytes(data))
        except WhistError as error:
            return error


class JsonCodec:
    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        """With zeros and empty lists written out, or seat 0 would be missing."""
        return json_format.MessageToJson(
            message, indent=None, ensure_ascii=False, always_print_fields_with_no_presence=True
        ).encode()

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Message | WhistError:
        """Unknown names are refused, or a misspelt VISIBILITY_PRIVATE would make a public room."""
        try:
            text = data.decode()
            if not text.lstrip().startswith("{"):
                raise json_format.ParseError("it must be an object")
            return json_format.Parse(text, message_class())
        except (json_format.ParseError, UnicodeError) as error:
            why = ascii(str(error).partition("\n")[0])[1:-1][:_LONGEST_EXPLANATION]
            message = f"the JSON is not a valid {message_class.__name__}: {why}"
            return WhistError.of(Reason.MALFORMED_MESSAGE, message)
