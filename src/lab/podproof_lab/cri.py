"""The few fields of the runtime's protocol that the lab reads, and calls to containerd.

The messages stay bytes, so one proxy serves every version of the protocol.
"""

from typing import Any

import grpc
from google.protobuf import empty_pb2, unknown_fields, wrappers_pb2

from .layout import RUNTIME_SOCKET

CHANNEL_OPTIONS = [("grpc.default_authority", "localhost"), ("grpc.max_receive_message_length", -1)]
LONGEST_CALL = 24 * 3600


def _field(message: bytes, *path: int) -> Any:
    value: Any = message
    for number in path:
        fields = unknown_fields.UnknownFieldSet(empty_pb2.Empty.FromString(value or b""))
        value = next((field.data for field in fields if field.field_number == number), None)
    return value


def text(message: bytes, *path: int) -> str:
    """The string at a path of field numbers."""
    return bytes(_field(message, *path) or b"").decode()


def number(message: bytes, *path: int) -> int:
    return int(_field(message, *path) or 0)


class Runtime:
    def __init__(self) -> None:
        self.reconnect()

    def reconnect(self) -> None:
        """A new channel has no back-off to sit out."""
        options = [*CHANNEL_OPTIONS, ("grpc.use_local_subchannel_pool", 1)]
        self._channel = grpc.insecure_channel(f"unix:{RUNTIME_SOCKET}", options)

    def forward(self, method: str, request: bytes, caller: Any) -> bytes:
        """Raises grpc.RpcError or grpc.FutureCancelledError. The call ends if the caller's does."""
        # A hook's call has no deadline.
        timeout = min(caller.time_remaining(), LONGEST_CALL)
        reply = self._channel.unary_unary(method).future(request, timeout=timeout)
        caller.add_callback(reply.cancel)
        return bytes(reply.result())

    def call(self, method: str, identifier: str) -> bool:
        """Calls a method whose request is one id, as crictl does. Returns whether it succeeded."""
        request = wrappers_pb2.StringValue(value=identifier).SerializeToString()
        try:
            self._channel.unary_unary("/runtime.v1.RuntimeService/" + method)(request, timeout=30)
        except grpc.RpcError:
            return False
        return True
