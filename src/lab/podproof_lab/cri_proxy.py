"""The kubelet's only way to containerd. Calls that change a pod, and relists, pass the gates."""

import concurrent.futures
from dataclasses import replace
from typing import Any

import grpc

from . import cri, gates, images
from .gates import Call, Fate, Gates
from .layout import RUNTIME_PROXY_SOCKET
from .relists import Relists
from .truth import Instance, Truth


class CriProxy(grpc.GenericRpcHandler):  # type: ignore[misc]
    def __init__(self, runtime: cri.Runtime, truth: Truth, board: Gates, minor: int) -> None:
        self._relists = Relists(minor)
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
        if kind == gates.EXEC:
            kind = next((hook for hook in gates.HOOKS if f".{hook}".encode() in request), kind)
        if kind == "ListContainerStats" and cri.text(request, 1, 2):
            # Only a resize asks for one sandbox's. See `Editor.resize` for why it must fail.
            context.abort(grpc.StatusCode.UNKNOWN, "podproof-lab makes no cgroups")
        subject = self._subject(kind, request)
        if subject:
            call = Call(kind, subject.namespace, subject.pod, subject.container)
        else:
            relists = kind == gates.LIST_SANDBOXES and self._relists.is_relist(request)
            call = Call(gates.RELIST if relists else kind)
        with self._gates.admit(call, context.is_active) as fate:
            if fate is not Fate.PASS:
                context.abort(grpc.StatusCode.UNKNOWN, "failed by podproof-lab")
            if subject:
                self._note_request(kind, subject)
            try:
                reply = self._runtime.forward(method, request, context)
            except (grpc.RpcError, grpc.FutureCancelledError) as error:
                failed: Any = error
                cancelled = isinstance(error, grpc.FutureCancelledError)
                code = grpc.StatusCode.CANCELLED if cancelled else failed.code()
                if subject:
                    self._truth.note("error", subject, method=kind, code=code.name)
                context.abort(code, "" if cancelled else failed.details())
            if subject:
                self._note_reply(kind, subject, request, reply)
            elif kind == gates.LIST_CONTAINERS:
                self._relists.note_containers_listed(request)
        return reply

    def _note_request(self, kind: str, subject: Instance) -> None:
        if kind in gates.HOOKS:
            self._truth.note("hook-begin", subject, hook=kind)
        elif kind == gates.STOP:
            self._truth.note("stop", subject)

    def _note_reply(self, kind: str, subject: Instance, request: bytes, reply: bytes) -> None:
        if kind == gates.RUN_SANDBOX:
            self._truth.add(replace(subject, id=cri.text(reply, 1)))
        elif kind == gates.CREATE:
            image = images.tag_of(cri.text(request, 2, 2, 1))
            shares = cri.number(request, 2, 15, 1, 3)
            self._truth.add(replace(subject, id=cri.text(reply, 1)), image=image, cpuShares=shares)
        elif kind == gates.REMOVE:
            self._truth.note("remove", subject)
        elif kind in gates.HOOKS:
            self._truth.note("hook-end", subject, hook=kind, exitCode=cri.number(reply, 3))
