"""Plays the known counterexamples. Each must show if the model has the bug, and only then."""

from dataclasses import dataclass

from .. import checker
from ..support import Json, LabError
from .build import Build, Outcome, Result

# A kubelet that is not stuck puts a status right within 10 s.
PATIENCE = 25
TRIES_TO_SEE, TRIES_TO_MISS = 3, 1


@dataclass(frozen=True)
class Bug:
    scenario: str
    # Whose trace is played where the model does not have the bug.
    release: str
    # The switch without which the API server refuses its pod.
    needs: str = ""


BUGS = (
    Bug("false-success", "1.17.2"),
    Bug("pending-on-delete", "1.17.2"),
    Bug("stuck-unready", "1.16.4"),
    Bug("evicted-then-succeeded", "1.34.3"),
    Bug("pending-on-reboot", "1.34.3"),
    Bug("never-in-always", "1.37.2", "containerRestartRules"),
    Bug("always-in-never", "1.37.2", "containerRestartRules"),
    Bug("restarting-for-good", "1.37.2", "restartAll"),
)


def possible_bugs(build: Build) -> list[Bug]:
    on = {"", *(each["name"] for each in build.ask("list", "switches")["switches"] if each["on"])}
    return [bug for bug in BUGS if bug.needs in on]


def counterexample(build: Build, bug: Bug) -> tuple[bool, Json]:
    """Whether the model has the bug, and the result of `check` to play."""
    words = ["check", "--scenario", bug.scenario, "--no-diagnosis", "--threads", 1]
    words += ["--out", build.out / "traces"]
    results = build.ask(*words)["results"]
    expected = any("trace" in each for each in results)
    if not expected:
        if any(each["verdict"] != "holds" for each in results):
            raise LabError(f"check did not decide {bug.scenario} for {build.release}")
        results = checker.ask(build.program, *words, "--kubelet", bug.release)["results"]
    return expected, next(each for each in results if "trace" in each)


def play_bug(build: Build, bug: Bug) -> list[Result]:
    expected, found = counterexample(build, bug)
    for tries in range(1, (TRIES_TO_SEE if expected else TRIES_TO_MISS) + 1):
        words = ["reproduce", found["trace"], "--tries", 1, "--patience", PATIENCE]
        report = build.lab(f"{bug.scenario}-{tries}", *words)
        if report["hits"]:
            break
    last = report["tries"][0]
    forced = report["observable"] and not any("cannotForce" in s for s in report["schedule"])
    name = found["property"]
    if last["shown"] and expected:
        outcome, text = Outcome.SAME, f"breaks {name}, as {build.release} does"
    elif last["shown"]:
        outcome, text = Outcome.CAME_BACK, f"breaks {name}, which {build.release} keeps"
    elif not forced:
        outcome, text = Outcome.UNDECIDED, "the lab cannot force or see this trace"
    elif expected:
        outcome, text = Outcome.WENT, f"keeps {name} in {tries} tries; {build.release} breaks it"
    else:
        outcome, text = Outcome.SAME, f"keeps {name}, as {build.release} does"
    scenarios = build.ask("list", "scenarios")["scenarios"]
    details = [each["about"] for each in scenarios if each["name"] == bug.scenario]
    at = f"event {last['event']} of " if last["shown"] else ""
    details += [f"trace: {found['trace']}", f"recording: {at}{last['recording']}"]
    return [Result("bug", bug.scenario, outcome, text, details)]
