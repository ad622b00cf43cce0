"""A real pod of a given shape, whose containers, probes and hooks do what the lab says."""

import json
import os
from collections.abc import Collection

from . import manifests
from .bridge import TERMINATED
from .layout import NODE, STATIC_PODS
from .recording import SCRATCH, Recording
from .shape import Container, Shape
from .support import Json, poll
from .truth import Instance

FINALIZER = "podproof.test/hold"
IGNORES_TERM = -1

# Pid 1 ignores a signal that it has no trap for.
SCRIPT = """#!/bin/sh
{trap}
exec 3<>{base}.exit
(read code <&3; exit $code) &
wait $!
"""
HOOK = "sleep {seconds}\nexit {code}\n"


class Puppet:
    def __init__(
        self,
        recording: Recording,
        name: str,
        shape: Shape,
        spec: Json,
        on_term: dict[str, int] | None = None,
    ) -> None:
        self.recording, self.shape = recording, shape
        self.name = f"{name}-{NODE}" if shape.static else name
        self.uid = ""
        self._cluster = recording.cluster
        self._folder = recording.control / self.name
        self._folder.mkdir()
        self._file = STATIC_PODS / f"{recording.name}-{name}.json"
        self._pipes: dict[str, int] = {}
        self._hooks: dict[tuple[str, str], dict[str, float]] = {}
        self._touches = 0
        for each in shape.containers:
            usual = 0 if each.can_succeed else TERMINATED
            self._prepare(each, (on_term or {}).get(each.label, usual))
        specs = [(each.role, self.container_spec(each.label)) for each in shape.containers]
        self.manifest = recording.manifest(
            name,
            shape.policy,
            *(c for role, c in specs if role == "app"),
            init=[c for role, c in specs if role in ("init", "sidecar")],
            finalizers=[FINALIZER] if shape.finalizer and not shape.static else [],
            volumes=[SCRATCH],
            spec=spec | manifests.pod_fields(shape),
        )

    def _prepare(self, each: Container, on_term: int) -> None:
        base = f"/ctl/{self.name}/{each.label}"
        trap = "" if on_term == IGNORES_TERM else f"trap 'exit $(cat {base}.term)' TERM"
        (self._folder / f"{each.label}.sh").write_text(SCRIPT.format(trap=trap, base=base))
        self.set_startable(each.label, True)
        self.set_term_code(each.label, on_term)
        os.mkfifo(self._folder / f"{each.label}.exit")
        self._pipes[each.label] = os.open(self._folder / f"{each.label}.exit", os.O_RDWR)
        for kind, answers in each.probes.items():
            self.answer(each.label, kind, "ok" if "ok" in answers else answers[0])
        for kind in each.hooks:
            self.set_hook(each.label, kind)

    def container_spec(self, label: str) -> Json:
        each = self.shape.container(label)
        return manifests.container_spec(self.recording.name, self.name, self.shape, each)

    @property
    def pod(self) -> Json | None:
        """As the watch last showed it."""
        return self.recording.pods.get(self.name)

    def instances(self, label: str) -> list[Instance]:
        return self._cluster.truth.of(self.recording.name, self.name, label)

    def running(self, label: str) -> Instance | None:
        return self._cluster.truth.running(self.recording.name, self.name, label)

    def create(self) -> None:
        if self.shape.static:
            self.recording.note("add-static-pod", pod=self.name)
            self._file.write_text(json.dumps(self.manifest))
        else:
            self.uid = self.recording.create(self.manifest)["metadata"]["uid"]

    def exit(self, label: str, code: int) -> None:
        """If the container does not run, its next run ends at once."""
        self.recording.note("exit", pod=self.name, container=label, exitCode=code)
        os.write(self._pipes[label], b"%d\n" % code)

    def set_term_code(self, label: str, code: int) -> None:
        (self._folder / f"{label}.term").write_text(str(code))

    def set_startable(self, label: str, startable: bool) -> None:
        (self._folder / f"{label}.sh").chmod(0o755 if startable else 0o644)

    def answer(self, label: str, kind: str, answer: str) -> None:
        path = manifests.probe_path(self.recording.name, self.name, label, kind)
        self._cluster.probes.answers[path] = answer

    def set_hook(self, label: str, kind: str, **behaviour: float) -> None:
        """From its next run on, the hook takes `seconds` and exits with `code`."""
        hook = self._hooks.setdefault((label, kind), {"seconds": 0, "code": 0})
        hook |= behaviour
        draft = self._folder / f"{label}.{kind}.new"
        draft.write_text(HOOK.format(**hook))
        draft.rename(self._folder / f"{label}.{kind}")

    def end_hooks(self) -> None:
        """A hook that hangs would keep the pod on the node for good. It ends with its container."""
        for (label, kind), hook in list(self._hooks.items()):
            if hook["seconds"]:
                self.set_hook(label, kind, seconds=0)
                self.exit(label, 0)

    def touch(self) -> None:
        """Gives the kubelet a reason to sync the pod."""
        self._touches += 1
        annotations = {"podproof.test/touched": str(self._touches)}
        self.recording.patch(self.name, {"metadata": {"annotations": annotations}})

    def set_finalizer(self, present: bool) -> None:
        finalizers = [FINALIZER] if present else None
        self.recording.patch(self.name, {"metadata": {"finalizers": finalizers}})

    def set_condition(self, kind: str, value: bool) -> None:
        status = {"conditions": [{"type": kind, "status": str(value)}]}
        self.recording.patch(self.name, {"status": status}, "/status")

    def pass_deadline(self) -> None:
        self.recording.patch(self.name, {"spec": {"activeDeadlineSeconds": 1}})

    def replace(self) -> None:
        """The new pod is on another node, so any status that it gets is the old one's."""
        self.set_finalizer(False)
        self.recording.delete(self.name, 0)
        metadata = {"name": self.name}
        spec = self.manifest["spec"] | {"nodeName": "elsewhere", "schedulingGates": None}
        self.recording.create(self.manifest | {"metadata": metadata, "spec": spec})

    def remove_manifest(self) -> None:
        if self._file.exists():
            self.recording.do("remove-static-pod", self._file.unlink, pod=self.name)

    def stop_sandbox(self) -> bool:
        """Kills the sandbox's own process, and leaves the containers."""
        sandbox = self.running("")
        if sandbox is None:
            return False
        self.recording.note("kill-sandbox", pod=self.name, id=sandbox.id)
        self._cluster.node.kill_task(sandbox.id)
        return bool(poll(lambda: self.running("") != sandbox, 5))

    def call_runtime(self, method: str, instances: Collection[Instance]) -> bool:
        """What crictl would do behind the kubelet's back."""
        for each in instances:
            self.recording.note("cri-call", pod=self.name, method=method, id=each.id)
        return all([self._cluster.node.runtime.call(method, each.id) for each in instances])

    def was_told(self, *reasons: str) -> bool:
        """Whether the kubelet has posted an Event with one of these reasons."""
        events = self._cluster.api_proxy.events
        return any((self.recording.name, self.name, reason) in events for reason in reasons)

    def close(self) -> None:
        while self._pipes:
            os.close(self._pipes.popitem()[1])
