"""The workload and sandbox images, both a single layer with busybox."""

import hashlib
import io
import json
import os
import shutil
import tarfile
from pathlib import Path

from .layout import IMAGE, PAUSE_IMAGE

APPLETS = ("sh", "sleep", "httpd", "false", "cat", "rm", "touch")
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


def _add(tar: tarfile.TarFile, name: str, data: bytes, kind: bytes = tarfile.REGTYPE) -> None:
    info = tarfile.TarInfo(name)
    info.size, info.mode, info.type = len(data), 0o755, kind
    info.linkname = "busybox" if kind == tarfile.SYMTYPE else ""
    tar.addfile(info, io.BytesIO(data))


def _layer() -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        _add(tar, "bin", b"", tarfile.DIRTYPE)
        _add(tar, "bin/busybox", Path(str(shutil.which("busybox"))).read_bytes())
        for applet in APPLETS:
            _add(tar, "bin/" + applet, b"", tarfile.SYMTYPE)
    return buffer.getvalue()


def write_archive(path: Path) -> None:
    layer, machine, manifest = _layer(), os.uname().machine, []
    with tarfile.open(path, "w") as tar:
        _add(tar, "layer.tar", layer)
        for index, (tag, command) in enumerate({IMAGE: "sh", PAUSE_IMAGE: "sleep 999999"}.items()):
            digest = "sha256:" + hashlib.sha256(layer).hexdigest()
            config = {
                "architecture": ARCHITECTURES.get(machine, machine),
                "os": "linux",
                "config": {"Env": ["PATH=/bin"], "Entrypoint": command.split()},
                "rootfs": {"type": "layers", "diff_ids": [digest]},
            }
            _add(tar, f"{index}.json", json.dumps(config).encode())
            manifest.append({"Config": f"{index}.json", "RepoTags": [tag], "Layers": ["layer.tar"]})
        _add(tar, "manifest.json", json.dumps(manifest).encode())
