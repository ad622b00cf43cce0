"""Paths and addresses. They exist only inside the isolation."""

from pathlib import Path

LAB = Path("/var/lib/podproof-lab")
BIN = LAB / "bin"
CNI = LAB / "cni"
OUT = LAB / "out"
LOGS = LAB / "logs"
PYTHON_PATH = LAB / "python"
STATIC_PODS = LAB / "manifests"
CONTROL = LAB / "control"
RUNTIME_SOCKET = LAB / "containerd.sock"
RUNTIME_PROXY_SOCKET = LAB / "containerd-proxy.sock"

# A tmpfs of its own, so that filling it is disk pressure.
KUBELET_DIR = Path("/var/lib/kubelet")
KUBELET_DIR_MIB = 32

NODE = "node1"
NODE_IP = "10.88.0.1"
POD_SUBNET = "10.88.0.0/16"
API_PORT = 6443
API_PROXY_PORT = 6444
PROBE_PORT = 6445
KUBELET_PORT = 10255
# The model's three variants of an image.
IMAGES = ("localhost/busybox:1", "localhost/busybox:2", "localhost/busybox:3")
IMAGE = IMAGES[0]
MISSING_IMAGE = "localhost/missing:1"
PAUSE_IMAGE = "localhost/pause:1"
NODE_GRACE_SECONDS = 12
