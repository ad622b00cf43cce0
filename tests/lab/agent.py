#!/usr/bin/env python3
"""Has the example agent take pods through their lives, while kube-apiserver is killed under it.

The verdict comes from a watch that misses no version, and from `podproof audit` on that watch.
"""

import argparse
import datetime
import http.client
import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "src" / "lab"))

from podproof_lab import control_plane, isolation, requirements  # noqa: E402
from podproof_lab.daemons import Daemons  # noqa: E402
from podproof_lab.layout import API_PORT, BIN, LOGS, NODE, OUT  # noqa: E402
from podproof_lab.support import Json, LabError, background, in_parallel, say  # noqa: E402

PODS = "/api/v1/namespaces/agent/pods"
OTHER_NODE = "elsewhere"
FOREIGN_CONDITION = {"type": "example.com/drained", "status": "True"}
STOPPED = 143
OUTAGE_SECONDS = 3
PATIENCE_SECONDS = 180


@dataclass
class Plan:
    """A pod, what the test does to it, and how it must end."""

    name: str
    # A job ends by itself. A server is deleted just before a kill, and a survivor after a restart
    # of the agent. A victim is removed by force, and its name goes to its successor.
    role: str
    policy: str
    # By container: its annotation, if it has one. The name says what kind of container it is.
    scripts: dict[str, str]
    phase: str = ""
    # By container: the exit code and the restart count.
    exits: dict[str, tuple[int, int]] = field(default_factory=dict)
    node: str = NODE
    successor: "Plan | None" = None
    uid: str = ""

    def manifest(self) -> Json:
        def container(name: str) -> Json:
            policy = {"restartPolicy": "Always"} if name == "sidecar" else {}
            return {"name": name, "image": "simulated"} | policy

        inits = [name for name in self.scripts if name in ("init", "sidecar")]
        annotations = {f"simulate/{name}": text for name, text in self.scripts.items() if text}
        spec = {
            "nodeName": self.node,
            "restartPolicy": self.policy,
            "initContainers": [container(name) for name in inits],
            "containers": [container(name) for name in self.scripts if name not in inits],
        }
        return {"metadata": {"name": self.name, "annotations": annotations}, "spec": spec}


def plan_pod(number: int, chance: random.Random) -> Plan:
    name = f"pod-{number}"
    code = chance.randrange(1, 100)
    length = chance.randrange(1000 * (OUTAGE_SECONDS + 1))
    good, bad = f"{length}:0", f"{length}:{code}"

    def job(policy: str, phase: str, **containers: tuple[str, int | None, int]) -> Plan:
        scripts = {key: script for key, (script, _, _) in containers.items()}
        exits = {key: (c, count) for key, (_, c, count) in containers.items() if c is not None}
        return Plan(name, "job", policy, scripts, phase, exits)

    def server(role: str) -> Plan:
        return Plan(name, role, "Always", {"app": ""}, "Failed", {"app": (STOPPED, 0)})

    def victim(successor: Plan) -> Plan:
        # It crashes all the time, so that every outage leaves it with a status that is unsent.
        return Plan(name, "victim", "Always", {"app": "", "crasher": "0:200"}, successor=successor)

    kinds = [
        job("Never", "Succeeded", app=(good, 0, 0)),
        job("Never", "Failed", app=(bad, code, 0), second=("100:0", 0, 0)),
        job("OnFailure", "Succeeded", app=(f"{bad},0:0", 0, 1)),
        job("OnFailure", "Succeeded", init=(f"{bad},0:0", 0, 1), app=("100:0", 0, 0)),
        job("Never", "Failed", init=(bad, code, 0), app=("", None, 0)),
        job("Never", "Succeeded", sidecar=("", STOPPED, 0), app=(good, 0, 0)),
        server("server"),
        server("survivor"),
        victim(job("Never", "Succeeded", app=(good, 0, 0))),
        victim(Plan(name, "stranger", "Always", {"app": ""}, node=OTHER_NODE)),
    ]
    return kinds[number % len(kinds)]


def having(role: str, plans: list[Plan]) -> list[Plan]:
    return [plan for plan in plans if plan.role == role]


def successors(plans: list[Plan]) -> list[Plan]:
    return [plan.successor for plan in plans if plan.successor]


def entries(pod: Json) -> list[Json]:
    status = pod["status"]
    return [*status.get("initContainerStatuses", []), *status.get("containerStatuses", [])]


def exits(pod: Json) -> dict[str, Json]:
    return {entry["name"]: entry for entry in entries(pod) if "terminated" in entry["state"]}


class Run:
    def __init__(self) -> None:
        self.daemons = Daemons()
        self.plane = control_plane.ControlPlane(self.daemons)
        self.api = self.plane.api
        self.history: dict[str, list[Json]] = defaultdict(list)
        self.outages: list[tuple[float, float]] = []
        self.watch = (OUT / "watch.jsonl").open("wb", buffering=0)

        self.plane.start()
        certificate, key = control_plane.issue_certificate("agent", "extendedKeyUsage=clientAuth")
        self.kubeconfig = control_plane.write_kubeconfig(
            "agent",
            {"server": f"https://127.0.0.1:{API_PORT}", "certificate-authority": "pki/ca.crt"},
            {"client-certificate": str(certificate), "client-key": str(key)},
        )
        self.plane.wait_until_up()
        self.api("POST", "/api/v1/namespaces", {"metadata": {"name": "agent"}})
        background(self.plane.watch_pods, self.plane.pods_version(), self.record)
        self.start_agent()

    def start_agent(self) -> None:
        options = ["--node", NODE, "--kubeconfig", self.kubeconfig]
        self.agent = self.daemons.start("agent", [BIN / "node-agent", *options])

    def record(self, line: bytes, event: Json) -> None:
        self.watch.write(line)
        self.history[event["object"]["metadata"]["uid"]].append(event)

    def wait_for(self, plans: list[Plan], *states: str) -> None:
        """Until each has shown one of these phases or types of event."""

        def shown(plan: Plan) -> bool:
            events = self.history[plan.uid]
            return any({e["type"], e["object"]["status"]["phase"]} & {*states} for e in events)

        try:
            self.daemons.require(lambda: all(map(shown, plans)), PATIENCE_SECONDS, "pods")
        except LabError:
            late = [plan.name for plan in plans if not shown(plan)]
            say(f"{len(late)} pods are not {' or '.join(states)}: {' '.join(late[:10])}")
            raise

    def create(self, plan: Plan) -> None:
        plan.uid = self.api("POST", PODS, plan.manifest())["metadata"]["uid"]

    def delete(self, plan: Plan) -> None:
        self.api("DELETE", f"{PODS}/{plan.name}")

    def drain(self, plan: Plan) -> None:
        """Another writer adds a condition, which the agent must keep."""
        self.api(
            "PATCH", f"{PODS}/{plan.name}/status", {"status": {"conditions": [FOREIGN_CONDITION]}}
        )
        self.delete(plan)

    def replace(self, plan: Plan) -> None:
        self.api("DELETE", f"{PODS}/{plan.name}", {"gracePeriodSeconds": 0})
        self.create(*successors([plan]))

    def forget_history_before(self, plans: list[Plan]) -> None:
        """After this a watch that has not seen these pods gets 410."""
        self.wait_for(plans, "ADDED")
        versions = [self.history[p.uid][0]["object"]["metadata"]["resourceVersion"] for p in plans]
        etcd = http.client.HTTPConnection("127.0.0.1", 2379, timeout=60)
        etcd.request("POST", "/v3/kv/compaction", json.dumps({"revision": max(map(int, versions))}))
        if (answer := etcd.getresponse()).status != 200:
            raise LabError(f"etcd does not compact: {answer.read()!r}")

    def wave(self, plans: list[Plan], freeze: bool) -> None:
        """With `freeze` the agent sleeps through the reuse of names, and wakes with old news."""
        victims, servers = having("victim", plans), having("server", plans)
        lasting = victims + servers + having("survivor", plans)
        in_parallel(self.create, lasting, 8)
        self.wait_for(lasting, "Running")
        in_parallel(self.create, having("job", plans), 8)
        in_parallel(self.drain, servers + victims[::3], 8)

        self.plane.kill_api_server()
        killed = time.time()
        time.sleep(OUTAGE_SECONDS)
        if freeze:
            self.daemons.send("agent", signal.SIGSTOP)
        self.outages.append((killed, time.time()))
        self.plane.start_api_server()
        self.plane.wait_until_up()
        in_parallel(self.replace, victims, 8)
        if freeze:
            self.forget_history_before(successors(victims))
            self.daemons.send("agent", signal.SIGCONT)
        self.wait_for(servers, "DELETED")
        self.wait_for(having("job", plans + successors(plans)), "Succeeded", "Failed")

    def finish(self, plans: list[Plan]) -> None:
        self.daemons.kill("agent")
        self.start_agent()
        # Once this has run, the new agent has taken over the pods of the old one.
        marker = plan_pod(0, random.Random(0))
        marker.name, marker.scripts = "marker", {"app": "0:0"}
        self.create(marker)
        self.wait_for([marker], "Succeeded")
        rest = having("survivor", plans) + having("job", plans)
        in_parallel(self.delete, rest, 8)
        self.wait_for(rest, "DELETED")

        self.agent.terminate()
        if status := self.agent.wait(PATIENCE_SECONDS):
            raise LabError(f"the agent answers SIGTERM with the exit status {status}")
        self.daemons.reap("agent")
        # Once the watch shows this, it has all that the agent wrote.
        self.delete(marker)
        self.wait_for([marker], "DELETED")

    def faults_of(self, plan: Plan) -> list[str]:
        events = self.history[plan.uid]
        if plan.role == "stranger":
            return ["it belongs to another node, and was touched"] if len(events) > 1 else []
        faults = []
        ids = {entry.get("containerID") for event in events for entry in entries(event["object"])}
        if any(each and plan.uid not in each for each in ids):
            faults.append("it has shown another pod's container")
        if plan.role == "victim":
            return faults

        last = events[-1]["object"]
        ended = {
            name: (entry["state"]["terminated"]["exitCode"], entry["restartCount"])
            for name, entry in exits(last).items()
        }
        if (last["status"]["phase"], ended) != (plan.phase, plan.exits):
            faults.append(f"{last['status']['phase']} {ended}, not {plan.phase} {plan.exits}")
        if "qosClass" not in last["status"]:
            faults.append("its qosClass is gone")
        kept = [condition["type"] for condition in last["status"].get("conditions", [])]
        if plan.role == "server" and FOREIGN_CONDITION["type"] not in kept:
            faults.append("another writer's condition is gone")
        return faults

    def ended_in_outage(self, plan: Plan) -> bool:
        last = self.history[plan.uid][-1]["object"]
        times = [entry["state"]["terminated"]["finishedAt"] for entry in exits(last).values()]
        end = datetime.datetime.fromisoformat(max(times)).timestamp() if times else 0
        return any(killed <= end <= restarted for killed, restarted in self.outages)


def experiment(count: int, kills: int, seed: int) -> int:
    chance = random.Random(seed)
    plans = [plan_pod(number, chance) for number in range(count)]
    run = Run()
    try:
        for kill in range(kills):
            run.wave(plans[kill * count // kills : (kill + 1) * count // kills], kill % 2 == 0)
            say(f"outage {kill + 1} of {kills} is over")
        plans += successors(plans)
        run.finish(plans)
    finally:
        log = (LOGS / "agent.log").read_text()
        (OUT / "agent.log").write_text(log)

    faults = [f"{plan.name}: {fault}" for plan in plans for fault in run.faults_of(plan)]
    stranded = sum(map(run.ended_in_outage, plans))
    if not stranded:
        faults.append("no pod ended in an outage, so the run shows nothing; use more --pods")
    if "HTTP 410" not in log:
        faults.append("the agent's watch never expired, so the run does not test a new list")
    faults += [line for line in log.splitlines() if "HTTP 400" in line or "HTTP 422" in line]
    roles = ", ".join(f"{n} {role}s" for role, n in Counter(p.role for p in plans).items())
    print(f"{count} pods, and {len(plans) - count} more under reused names: {roles}")
    print(f"{kills} kills of the API server; {stranded} pods ended while it was down")
    print(f"{len(faults)} faults", *faults[:20], sep="\n  ")
    return 1 if faults else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pods", type=int, default=1000)
    parser.add_argument("--kills", type=int, help="default: one for 200 pods")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--k8s", type=Path, default=ROOT / ".cache/kubernetes/1.34.3")
    parser.add_argument("--agent", type=Path, default=ROOT / "build/examples/node-agent/node-agent")
    parser.add_argument("--podproof", type=Path, default=ROOT / "build/podproof")
    parser.add_argument("--out", type=Path, help="keep the watch and the agent's log here")
    arguments = parser.parse_args()
    kills = max(arguments.pods // 200, 1) if arguments.kills is None else arguments.kills
    if kills < 1 or arguments.pods < 20 * kills:
        parser.error("it takes at least one kill, and 20 pods for each")
    for program in (arguments.agent, arguments.podproof):
        if not program.is_file():
            parser.error(f"{program} is missing; run ./dev build podproof node-agent")
    try:
        shares = requirements.find(arguments.k8s, None) | {BIN / "node-agent": arguments.agent}
    except LabError as error:
        parser.error(str(error))

    with tempfile.TemporaryDirectory() as scratch:
        out = arguments.out or Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        status = isolation.run(
            lambda: experiment(arguments.pods, kills, arguments.seed), shares, {OUT: out}
        )
        audit = [arguments.podproof, "audit", "--fail-on", "warning", out / "watch.jsonl"]
        return status or subprocess.run(audit, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
