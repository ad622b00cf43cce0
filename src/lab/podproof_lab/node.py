"""containerd and the kubelet, in pid and mount namespaces of their own."""

import os
import shutil
import signal
import sys
import urllib.request
from collections.abc import Sequence

from . import cri, feature_gates, layout, mounts, node_config
from .control_plane import write_kubeconfig
from .daemons import Daemons, Version
from .layout import BIN, KUBELET_DIR, KUBELET_DIR_MIB, LAB, RUNTIME_SOCKET
from .support import LabError, background, sh
from .truth import Truth

CTR = ("ctr", f"--address={RUNTIME_SOCKET}", "--namespace=k8s.io")
BALLAST = KUBELET_DIR / "ballast"


class Node:
    def __init__(self, daemons: Daemons, gates: Sequence[str]) -> None:
        self.version = Version.of("kubelet")
        self.truth = Truth()
        self.runtime = cri.Runtime()
        self._daemons = daemons
        self._gates = feature_gates.option(gates)
        self._init_pid = 0
        node_config.write(self.version.minor)
        for folder in (KUBELET_DIR, layout.STATIC_PODS, layout.CONTROL):
            folder.mkdir()
        # Before 1.17 the kubelet finds only the first mount of each source.
        mounts.mount("nodefs", KUBELET_DIR, "tmpfs", options=f"size={KUBELET_DIR_MIB}m")

    @property
    def kubelet_runs(self) -> bool:
        return "kubelet" in self._daemons

    def _inside(self, *argv: object) -> list[object]:
        return ["nsenter", f"--target={self._init_pid}", "--mount", "--pid", *argv]

    def power_on(self) -> None:
        """Boots as far as a running containerd that has the images."""
        unshare = ["unshare", "--pid", "--fork", "--mount", "--propagation=private"]
        init = [sys.executable, "-B", "-m", "podproof_lab.node_init"]
        output = self._daemons.start("node", unshare + init, piped=True).stdout
        if not output or not (line := output.readline()):
            raise LabError("the node does not start: " + (layout.LOGS / "node.log").read_text())
        self._init_pid = int(line)
        RUNTIME_SOCKET.unlink(missing_ok=True)
        containerd = self._inside("containerd", f"--config={node_config.CONTAINERD}")
        self._daemons.start("containerd", containerd)
        self._daemons.require(RUNTIME_SOCKET.exists, 60, "containerd")
        events = self._daemons.start("runtime-events", [*CTR, "events"], piped=True)
        background(self.truth.follow, events.stdout)
        sh(*self._inside(*CTR, "images", "import", node_config.IMAGES))
        self.runtime.reconnect()

    def power_off(self) -> None:
        """Kills the kubelet, containerd and every container at once, and loses /run."""
        os.kill(self._init_pid, signal.SIGKILL)
        for name in ("kubelet", "containerd", "runtime-events"):
            self._daemons.kill(name)
        self._daemons.reap("node")
        self.truth.power_lost()

    def wipe_runtime(self) -> None:
        """While the power is off."""
        shutil.rmtree("/var/lib/containerd")

    def start_kubelet(self) -> None:
        proxy = {"server": f"http://127.0.0.1:{layout.API_PROXY_PORT}"}
        flags = [
            f"--config={node_config.KUBELET}",
            f"--kubeconfig={write_kubeconfig('proxy', proxy, {})}",
            f"--container-runtime-endpoint=unix://{layout.RUNTIME_PROXY_SOCKET}",
            f"--node-ip={layout.NODE_IP}",
            f"--volume-plugin-dir={LAB}/volume-plugins",
            "--v=2",
        ]
        if self.version.minor < 24:
            flags.append("--container-runtime=remote")
        self._daemons.start("kubelet", self._inside(BIN / "kubelet", *flags, *self._gates))

    def kill_kubelet(self) -> None:
        self._daemons.kill("kubelet")

    def signal_kubelet(self, number: int) -> None:
        self._daemons.send("kubelet", number)

    def read_pods(self) -> None:
        """As monitoring software does. Raises OSError if the kubelet does not answer."""
        url = f"http://127.0.0.1:{layout.KUBELET_PORT}/pods"
        with urllib.request.urlopen(url, timeout=5) as response:
            response.read()

    def kill_task(self, identifier: str) -> None:
        sh(*CTR, "tasks", "kill", "--signal=KILL", identifier)

    def fill_disk(self) -> None:
        BALLAST.write_bytes(bytes((KUBELET_DIR_MIB << 20) * 7 // 8))

    def free_disk(self) -> None:
        BALLAST.unlink(missing_ok=True)
