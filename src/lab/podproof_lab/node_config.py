"""The configuration files of the kubelet, containerd and the pod network."""

import json
import shutil

from . import images, layout
from .layout import LAB
from .support import Json

KUBELET = LAB / "kubelet.json"
CONTAINERD = LAB / "containerd.toml"
IMAGES = LAB / "images.tar"

KUBELET_SETTINGS: Json = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "address": "127.0.0.1",
    "readOnlyPort": layout.KUBELET_PORT,
    "contentType": "application/json",  # the proxy reads the pod events
    "cgroupsPerQOS": False,
    "enforceNodeAllocatable": [],
    "cgroupDriver": "cgroupfs",
    "evictionHard": {
        "memory.available": "0%",
        "nodefs.available": "25%",
        "imagefs.available": "0%",
    },
    "evictionPressureTransitionPeriod": "1s",
    "volumeStatsAggPeriod": "3s",
    "imageGCHighThresholdPercent": 100,
    "imageMinimumGCAge": "1000h",  # disk pressure would delete an image that cannot be pulled
    "failSwapOn": False,
    "oomScoreAdj": 0,
    "makeIPTablesUtilChains": False,
    "staticPodPath": str(layout.STATIC_PODS),
    "maxPods": 250,
    "kubeAPIQPS": 50,  # the default since 1.27; at 5, a busy node skips states
    "kubeAPIBurst": 100,
    "eventRecordQPS": 50,
    "eventBurst": 100,
    "nodeLeaseDurationSeconds": layout.NODE_GRACE_SECONDS,
}


def kubelet_settings(minor: int) -> Json:
    # The setting came with 1.31, and from 1.35 its default stops the kubelet on cgroup v1.
    return KUBELET_SETTINGS | ({"failCgroupV1": False} if minor >= 31 else {})


def write(minor: int) -> None:
    KUBELET.write_text(json.dumps(kubelet_settings(minor)))
    addresses = {"type": "host-local", "subnet": layout.POD_SUBNET}
    plugin = {"type": "bridge", "bridge": "cni0", "ipam": addresses}
    (LAB / "net.d").mkdir()
    (LAB / "net.d/lab.conflist").write_text(
        json.dumps({"cniVersion": "0.4.0", "name": "lab", "plugins": [plugin]})
    )
    # In rootless mode runc accepts read-only cgroups, and runs containers without any.
    (LAB / "runc").write_text(f'#!/bin/sh\nexec {shutil.which("runc")} --rootless=true "$@"\n')
    (LAB / "runc").chmod(0o755)
    unused = [f"io.containerd.snapshotter.v1.{n}" for n in ("aufs", "btrfs", "devmapper", "zfs")]
    CONTAINERD.write_text(f"""
        version = 2
        disabled_plugins = {json.dumps([*unused, "io.containerd.internal.v1.opt"])}
        [grpc]
        address = "{layout.RUNTIME_SOCKET}"
        [plugins."io.containerd.grpc.v1.cri"]
        sandbox_image = "{layout.PAUSE_IMAGE}"
        disable_cgroup = true
        disable_apparmor = true
        restrict_oom_score_adj = true
        cni = {{ bin_dir = "{layout.CNI}", conf_dir = "{LAB}/net.d" }}
        [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
        runtime_type = "io.containerd.runc.v2"
        options = {{ BinaryName = "{LAB}/runc" }}
        """)
    images.write_archive(IMAGES)
