"""The results as text, JSON and JUnit, and as an exit status."""

from collections import Counter
from dataclasses import asdict
from xml.etree import ElementTree

from ..support import FINE, FOUND, INCONCLUSIVE, UNUSABLE, Json, printable
from .build import DIFFERENCES, Outcome, Result

MOST_DETAILS_IN_TEXT = 3
ELEMENTS = {
    **dict.fromkeys(DIFFERENCES, "failure"),
    **dict.fromkeys((Outcome.UNDECIDED, Outcome.ERROR), "error"),
    Outcome.SKIPPED: "skipped",
}


def exit_status(results: list[Result]) -> int:
    outcomes = {result.outcome for result in results}
    if outcomes.intersection(DIFFERENCES):
        return FOUND
    if Outcome.ERROR in outcomes:
        return UNUSABLE
    return INCONCLUSIVE if Outcome.UNDECIDED in outcomes else FINE


def as_json(built: str, release: str, results: list[Result]) -> Json:
    return {"version": 1, "build": built, "kubelet": release, "results": [*map(asdict, results)]}


def as_text(built: str, release: str, results: list[Result]) -> str:
    lines = []
    for result in results:
        if result.outcome == Outcome.SKIPPED:
            continue
        if result.outcome != Outcome.SAME or result.kind == "bug":
            lines.append(f"{result.outcome:10} {result.kind} {result.name}: {result.text}")
        if result.outcome != Outcome.SAME:
            lines += [f"    {line}" for line in result.details[:MOST_DETAILS_IN_TEXT]]
    if skipped := [result.name for result in results if result.outcome == Outcome.SKIPPED]:
        lines.append(f"Not judged: {', '.join(skipped)}")
    counts = Counter(result.outcome for result in results)
    verdict = {FINE: "shows no difference from", FOUND: "differs from"}.get(
        exit_status(results), "could not be fully compared with"
    )
    summary = ", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome if counts[outcome])
    return "\n".join([*lines, f"The build {built} {verdict} {release}: {summary}."])


def as_junit(results: list[Result]) -> bytes:
    counts = Counter(ELEMENTS.get(result.outcome) for result in results)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name="podproof-lab conform",
        tests=str(len(results)),
        failures=str(counts["failure"]),
        errors=str(counts["error"]),
        skipped=str(counts["skipped"]),
    )
    for result in results:
        case = ElementTree.SubElement(suite, "testcase", classname=result.kind, name=result.name)
        if tag := ELEMENTS.get(result.outcome):
            message = printable(f"{result.outcome}: {result.text}")
            element = ElementTree.SubElement(case, tag, message=message)
            element.text = printable("\n".join(result.details))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
