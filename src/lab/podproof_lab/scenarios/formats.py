"""Other forms of a stream."""

import functools
import os
import shutil
import subprocess
import time

from ..control_plane import AUDIT_LOG
from ..layout import BIN, OUT
from ..pods import IDLE, container
from ..support import poll, sh
from .registry import Scene, scenario
from .vocabulary import (
    exits,
    finished,
    ready,
)


@scenario("formats")
def formats(r: Scene) -> None:
    """The same two pods as kubectl and the audit log show them."""
    directory = OUT / r.cluster.version.text / "formats"
    admin = r.cluster.control_plane.kubeconfig("admin")
    get = [str(BIN / "kubectl"), f"--kubeconfig={admin}", "--namespace=formats", "get", "pods"]
    if not (BIN / "kubectl").exists():
        return r.note("skipped", reason="no kubectl")
    directory.mkdir(parents=True, exist_ok=True)
    r.add("web", "Always", container(IDLE))
    r.wait("web", ready)
    watchers = []
    for name, options in {
        "watch.json": "-o json",
        "watch.yaml": "-o yaml",
        "watch-table.txt": "",
        "watch-events.json": "-o json --output-watch-events",
        "watch-events.yaml": "-o yaml --output-watch-events",
        "watch-managed-fields.json": "-o json --show-managed-fields",
    }.items():
        with open(directory / name, "wb") as file:
            watchers.append(subprocess.Popen([*get, "-w", *options.split()], stdout=file))
        poll(functools.partial(os.path.getsize, directory / name), 15)
    r.add("job", "Never", exits(1), init=[exits(0, 2, "init")])
    r.wait("job", finished)
    for form in ("json", "yaml"):
        (directory / f"list.{form}").write_text(sh(*get, "-o", form))
    r.clean_up()
    time.sleep(2)
    for watcher in watchers:
        watcher.terminate()
        watcher.wait()
    shutil.copyfile(AUDIT_LOG, directory / "audit.jsonl")
