"""Writing messages and reading replies. Whatever a bot sends, the worst outcome is a fault."""

import codecs
from collections.abc import Sequence
from typing import Literal

import msgspec

from arena.errors import FaultError
from arena.protocol.requests import Message
from arena.text import quoted

Flaw = Literal["not_an_object", "not_ready", "wrong_id", "no_action"]


class ReplyError(FaultError):
    """A line that is not the reply that was asked for. `flaw` says in what way."""

    def __init__(self, flaw: Flaw, what: str, line: bytes) -> None:
        super().__init__("malformed", f"{what}: {quoted(line.decode(errors='backslashreplace'))}")
        self.flaw = flaw


class _Reply(msgspec.Struct, gc=False):
    type: object = None
    id: object = None
    action: object = None


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(_Reply).decode


def line_of(message: Message) -> bytes:
    return _encode(message) + b"\n"


def read_ready(line: bytes) -> None:
    if _object_in(line).type != "ready":
        raise ReplyError("not_ready", 'answered hello without "type":"ready"', line)


def read_action(line: bytes, request_id: int, legal: Sequence[str]) -> str:
    try:
        reply = _decode(line)
    except (ValueError, RecursionError):
        reply = _object_in(line)
    given_id, action = reply.id, reply.action
    if given_id != request_id or type(given_id) is bool:
        raise ReplyError(
            "wrong_id", f'answered request {request_id} without "id":{request_id}', line
        )
    if type(action) is not str:
        raise ReplyError("no_action", 'gave no "action" as a string', line)
    if action not in legal:
        raise FaultError("illegal", f"chose {quoted(action)}, not one of: {', '.join(legal)}")
    return action


def _object_in(line: bytes) -> _Reply:
    try:
        return _decode(line.removeprefix(codecs.BOM_UTF8))
    except (ValueError, RecursionError):
        raise ReplyError("not_an_object", "wrote a line that is not a JSON object", line) from None
