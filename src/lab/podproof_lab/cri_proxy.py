"""The kubelet's only way to containerd. Calls that change a pod, and relists, pass the gates."""

import concurrent.futures
from dataclasses import replace
from typing import Any

import grpc

from . import cri, gates
from .gates import Call, Fate, Gates
from .layout import RUNTIME_PROXY_SOCKET
from .truth import Instance, Truth


class CriProxy(grpc.GenericRpcHandler):  # type: ignore[misc]
    def __init__(self, runtime: cri.Runtime, truth: Truth, board: Gates) -> None:
        self._runtime, self._truth, self._gates = runtime, truth, board
        self._server = grpc.server(concurrent.futures.ThreadPoolExecutor(400), handlers=[self])
        self._server.add_insecure_port(f"unix:{RUNTIME_PROXY_SOCKET}")
        self._server.start()

    def service(self, details: Any) -> Any:
        return grpc.unary_unary_rpc_method_handler(
            lambda request, context: self._handle(details.method, request, context)
        )

    def _subject(self, kind: str, request: bytes) -> Instance | None:
        if kind == gates.RUN_SANDBOX:
            pod, uid, namespace = (cri.text(request, 1, 1, field) for field in (1, 2, 3))
            return Instance(namespace, pod, uid, "", cri.number(request, 1, 1, 4))
        if kind not in gates.WORKER_CALLS | {gates.REMOVE}:
            return None
        known = self._truth.instances.get(cri.text(request, 1))
        if kind == gates.CREATE and known:
            name, attempt = cri.text(request, 2, 1, 1), cri.number(request, 2, 1, 2)
            return Instance(known.namespace, known.pod, known.uid, name, attempt, known.id)
        return known

    def _handle(self, method: str, request: bytes, context: Any) -> bytes:
        kind = method.rpartition("/")[2]
        subject = self._subject(kind, request)
        if subject:
            call = Call(kind, subject.namespace, subject.pod, subject.container)
        else:
            # Housekeeping and statistics list with a filter, if only an empty one.
            call = Call(gates.RELIST if kind == gates.LIST_SANDBOXES and not request else kind)
        with self._gates.admit(call, context.is_active) as fate:
            if fate is not Fate.PASS:
                context.abort(grpc.StatusCode.UNKNOWN, "failed by podproof-lab")
            try:
                reply = self._runtime.forward(method, request, context)
            except (grpc.RpcError, grpc.FutureCancelledError) as error:
                failed: Any = error
                cancelled = isinstance(error, grpc.FutureCancelledError)
                code = grpc.StatusCode.CANCELLED if cancelled else failed.code()
                if subject:
                    self._truth.note("error", subject, method=kind, code=code.name)
                context.abort(code, "" if cancelled else failed.details())
            if subject and kind in (gates.RUN_SANDBOX, gates.CREATE):
                self._truth.add(replace(subject, id=cri.text(reply, 1)))
            elif subject and kind == gates.REMOVE:
                self._truth.note("remove", subject)
        return reply
