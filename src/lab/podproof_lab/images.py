"""The workload and sandbox images, each a single layer with busybox."""

import functools
import hashlib
import io
import json
import os
import shutil
import tarfile
from pathlib import Path

from .layout import IMAGES, PAUSE_IMAGE

APPLETS = ("sh", "sleep", "httpd", "false", "cat", "rm", "touch")
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


def _add(tar: tarfile.TarFile, name: str, data: bytes, kind: bytes = tarfile.REGTYPE) -> None:
    info = tarfile.TarInfo(name)
    info.size, info.mode, info.type = len(data), 0o755, kind
    info.linkname = "busybox" if kind == tarfile.SYMTYPE else ""
    tar.addfile(info, io.BytesIO(data))


@functools.cache
def _layer() -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        _add(tar, "bin", b"", tarfile.DIRTYPE)
        _add(tar, "bin/busybox", Path(str(shutil.which("busybox"))).read_bytes())
        for applet in APPLETS:
            _add(tar, "bin/" + applet, b"", tarfile.SYMTYPE)
    return buffer.getvalue()


@functools.cache
def _config(tag: str) -> bytes:
    machine = os.uname().machine
    command = ["sleep", "999999"] if tag == PAUSE_IMAGE else ["sh"]
    config = {
        "architecture": ARCHITECTURES.get(machine, machine),
        "os": "linux",
        # The label gives each an id of its own.
        "config": {"Env": ["PATH=/bin"], "Entrypoint": command, "Labels": {"tag": tag}},
        "rootfs": {"type": "layers", "diff_ids": [_digest(_layer())]},
    }
    return json.dumps(config).encode()


def _digest(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def tag_of(reference: str) -> str:
    """The kubelet names an image to the runtime by its id."""
    return next((tag for tag in IMAGES if _digest(_config(tag)) == reference), reference)


def write_archive(path: Path) -> None:
    manifest = []
    with tarfile.open(path, "w") as tar:
        _add(tar, "layer.tar", _layer())
        for index, tag in enumerate((*IMAGES, PAUSE_IMAGE)):
            _add(tar, f"{index}.json", _config(tag))
            manifest.append({"Config": f"{index}.json", "RepoTags": [tag], "Layers": ["layer.tar"]})
        _add(tar, "manifest.json", json.dumps(manifest).encode())
