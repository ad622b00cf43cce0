"""Plays a trace several times on a real kubelet. Runs inside the isolation."""

import contextlib
import datetime
import json
import re
import time
from dataclasses import dataclass

from . import checker
from .cluster import Cluster
from .control_plane import ApiError
from .feature_schedule import grace_period
from .judge import Judge
from .layout import LAB, OUT
from .moves.informer import ADMITS
from .observed import WRITER, Observation
from .player import Player
from .puppet import Puppet
from .recording import Recording, reserve_name
from .schedule import Entry, deadline
from .support import Json, now, say
from .trace import Trace

# How long the free kubelet gets to make the trace's last write.
AFTERMATH = 4


@dataclass
class Reproduction:
    cluster: Cluster
    trace: Trace
    schedule: list[Entry]
    patience: float

    def __post_init__(self) -> None:
        (LAB / "trace.json").write_text(json.dumps(self.trace.itf))
        self._judge = Judge(checker.INSIDE, self.trace, LAB / "trace.json")

    def attempt(self, number: int) -> Json:
        stem = "-".join(re.findall("[a-z0-9]+", self.trace.scenario.lower()))[:50].strip("-")
        recording = Recording(self.cluster, reserve_name(self.cluster, stem or "trace"))
        spec: Json = {"terminationGracePeriodSeconds": grace_period(self.trace)}
        if seconds := deadline(self.trace):
            spec["activeDeadlineSeconds"] = seconds
        if any(entry.step.action == "informer.reject" for entry in self.schedule):
            spec["nodeSelector"] = {ADMITS: "yes"}
            self.cluster.label_node(ADMITS, "yes")
        self.cluster.wait_for_node("Ready", "True")
        self.cluster.wait_for_node("DiskPressure", "False")
        time.sleep(1)  # the last try's calls end, and the kubelet learns of the label

        with contextlib.closing(Puppet(recording, "pod", self.trace.shape, spec)) as puppet:
            player = Player(puppet)
            missed = player.play(self.schedule)
            shown = self._outcome(puppet) if self._can_count(missed) else None
            self.cluster.daemons.check()
            recording.note("clean-up")
            puppet.remove_manifest()
            puppet.end_hooks()
            with contextlib.suppress(ApiError):
                puppet.set_finalizer(False)
            recording.clean_up(10)
            player.close()
        result: Json = {
            "shown": shown is not None,
            "recording": str(recording.save().relative_to(OUT)),
        }
        if shown:
            result["event"] = shown.line
        result["missed"] = [{"step": step, "cause": cause} for step, cause in missed.items()]
        say(f"try {number}: {'shown' if shown else 'not shown'}")
        return result

    def _can_count(self, missed: dict[int, str]) -> bool:
        """A pod that is stuck after other steps than the trace's may be stuck in a broken lab."""
        strayed = any(self.trace.steps[number - 1].actor != WRITER for number in missed)
        return self.trace.loop is None or not strayed

    def _outcome(self, puppet: Puppet) -> Observation | None:
        recording, freed = puppet.recording, now()

        def look() -> Observation | None:
            actions = recording.actions()
            return self._judge.shown(puppet.name, list(recording.lines), actions)

        if self.trace.loop is None:
            if shown := look():
                return shown
            time.sleep(AFTERMATH)
            return look()
        # Stuck for ever cannot be seen; stuck for all of the patience can.
        while True:
            time.sleep(AFTERMATH)
            shown = look()
            if not shown or _seconds_since(max(shown.time, freed)) >= self.patience:
                return shown
            if _seconds_since(freed) > 2 * self.patience + AFTERMATH:
                return None


def _seconds_since(moment: str) -> float:
    then = datetime.datetime.fromisoformat(moment)
    return (datetime.datetime.now(datetime.UTC) - then).total_seconds()
