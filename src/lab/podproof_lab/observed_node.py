"""What the runtime and the lab did to one pod, as values of the model's variables."""

from . import gates
from .bridge import exit_codes
from .layout import IMAGES
from .manifests import SIZES
from .shape import Container, Shape
from .support import Json
from .trace import State, flag

# For each container, with {} for its name.
TRUTH, RECORD = "node.containers[{}].", "node.runtime.containers[{}]."
PLAN, MEMORY = "kubelet.worker.plan.containers[{}].", "kubelet.containers[{}]."
SEEN, SIZE = "kubelet.worker.seen.containers[{}].", "node.sizes[{}]."


def cpu_shares(millicpu: int) -> int:
    """As the kubelet tells the runtime of a request."""
    return max(2, millicpu * 1024 // 1000)


class NodeObserver:
    def __init__(self, shape: Shape, values: State) -> None:
        self._shape, self._values = shape, values
        # For each container's label, the ids of its instances, oldest first.
        self.ids: dict[str, list[str]] = {each.label: [] for each in shape.containers}
        self._begun: set[str] = set()
        self._sandbox = ""
        self._sizes = {cpu_shares(SIZES[0]): 0}

    def learn(self, action: Json) -> None:
        kind = action["action"]
        each = next((c for c in self._shape.containers if c.label == action.get("container")), None)
        if each and action["source"] == "runtime":
            self._learn_of(each, action)
        elif kind == "resize":
            self._sizes[cpu_shares(action["millicpu"])] = action["size"]
        elif kind == "remove-static-pod":
            self._values["node.manifestRemoved"] = "true"
        elif kind == "sandbox-start":
            self._sandbox = action["id"]
            self._values["node.runtime.sandboxReady"] = "true"
            for each in self._shape.containers:
                self._set(TRUTH, each, doneInSandbox="false")
        elif kind == "cri-call" and action["method"] in (gates.REMOVE, "RemovePodSandbox"):
            for each in self._shape.containers:
                if action["id"] in (self._sandbox, *self.ids[each.label][-1:]):
                    self._forget(each)
        if kind in ("sandbox-exit", "power-off"):
            self._values["node.lostSandbox"] = "true"
            if action.get("id", self._sandbox) == self._sandbox:
                self._values["node.runtime.sandboxReady"] = "false"
        if kind in ("container-remove", "cri-call"):
            self._values["node.lostRecord"] = "true"
        if kind in ("power-off", "kubelet-kill"):
            for each in self._shape.containers:
                self._lose_kubelet(each, kind == "power-off")

    def _lose_kubelet(self, each: Container, with_power: bool) -> None:
        self._set(PLAN, each, start="no", kill="false")
        self._set(SEEN, each, state="none")
        self._set(MEMORY, each, preStop="notRun")
        if self._runs(each) and with_power:
            self._end(each, exit_codes()["rebooted"][0])
        elif self._runs(each):
            self._set(RECORD, each, predatesKubelet="true")

    def _learn_of(self, each: Container, action: Json) -> None:
        kind, ids = action["action"], self.ids[each.label]
        if kind == "container-create":
            self._create(each, action)
        elif kind in ("container-start", "container-exit") and action["id"] not in self._begun:
            # The exit of a short run can be reported before its start.
            self._begun.add(action["id"])
            self._begin(each)
        if kind == "container-exit":
            self._end(each, action["exitCode"])
        elif kind == "container-probe" and action["probe"] == "readiness":
            passed = action["answer"] in ("ok", "redirectToOtherHost")
            self._set(TRUTH, each, **{"passedProbe" if passed else "failedProbe": "true"})
            self._set(MEMORY, each, **{"probes.readiness.result": "passed" if passed else "failed"})
        elif action["id"] in ids[-1:]:
            self._learn_of_call(each, action)

    def _learn_of_call(self, each: Container, action: Json) -> None:
        kind, hook = action["action"], action.get("hook")
        if kind == "container-remove":
            self._forget(each)
        elif kind == "container-error" and action["method"] == gates.START:
            if action["id"] not in self._begun:
                self._set(RECORD, each, state="exited", exit="startError")
        elif kind == "container-stop":
            # The worker stops only what it has seen running.
            self._set(SEEN, each, state="running")
            self._set(PLAN, each, kill=flag(self._runs(each)))
            if self._get(MEMORY, each, "preStop") == "hung":
                self._set(MEMORY, each, preStop="cut")
        elif kind == "container-hook-begin":
            # A hook that is under way cannot be told from one that hangs.
            if hook == gates.POST_START:
                self._set(PLAN, each, start="hung")
            else:
                self._set(MEMORY, each, preStop="hung")
        elif kind in ("container-hook-end", "container-error"):
            self._end_hook(each, hook or action["method"], action.get("exitCode") == 0)

    def _end_hook(self, each: Container, hook: str, passed: bool) -> None:
        if hook == gates.POST_START and self._get(PLAN, each, "start") == "hung":
            self._set(PLAN, each, start="no")
            self._set(TRUTH, each, postStart="passed" if passed else "failed")
        elif hook == gates.PRE_STOP and self._get(MEMORY, each, "preStop") == "hung":
            self._set(MEMORY, each, preStop="ended")

    def _create(self, each: Container, action: Json) -> None:
        ids = self.ids[each.label]
        if ids and ids[-1] not in self._begun:
            self._values["node.lostRecord"] = "true"
        ids.append(action["id"])
        self._set(TRUTH, each, instance=str(len(ids)))
        image = IMAGES.index(action["image"]) if action.get("image") in IMAGES else 0
        self._set(RECORD, each, state="created", exit="none", image=str(image))
        self._set(SIZE, each, actuated=str(self._sizes.get(action.get("cpuShares", 0), 0)))
        self._set(SEEN, each, state="none")

    def _begin(self, each: Container) -> None:
        self._set(TRUTH, each, ranAgain=flag(self._get(TRUTH, each, "lastRun")), lastRun="running")
        self._set(TRUTH, each, passedProbe="false", failedProbe="false")
        self._set(RECORD, each, state="running", predatesKubelet="false")
        self._set(MEMORY, each, preStop="notRun")
        if gates.POST_START in each.hooks:
            self._set(TRUTH, each, postStart="unfinished")

    def _end(self, each: Container, code: int) -> None:
        self._set(TRUTH, each, lastRun="failed" if code else "succeeded")
        self._set(TRUTH, each, doneInSandbox=flag(not code))
        if not code:
            self._set(TRUTH, each, everSucceeded="true")
        self._set(PLAN, each, kill="false")
        if self._get(RECORD, each, "state") != "none":
            named = ["success", "rebooted", *each.restart_all_on, *each.restart_on]
            exit = next((name for name in named if code in exit_codes()[name]), "error")
            self._set(RECORD, each, state="exited", exit=exit, predatesKubelet="false")

    def _forget(self, each: Container) -> None:
        self._set(RECORD, each, state="none", exit="none", predatesKubelet="false")

    def _runs(self, each: Container) -> bool:
        return self._get(TRUTH, each, "lastRun") == "running"

    def _get(self, group: str, each: Container, name: str) -> str | None:
        return self._values.get(group.format(each.name) + name)

    def _set(self, group: str, each: Container, **values: str) -> None:
        self._values.update({group.format(each.name) + n: v for n, v in values.items()})
