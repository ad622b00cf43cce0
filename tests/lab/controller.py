#!/usr/bin/env python3
"""examples/controller under envtest: its false belief fails its test, and its safe form passes."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from common import KUBERNETES, PROGRAM, ROOT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--k8s", type=Path, default=KUBERNETES / "1.34.3")
    binaries = parser.parse_args().k8s.resolve() / "bin"
    with tempfile.TemporaryDirectory() as scratch:
        assets = Path(scratch)
        for program in (shutil.which("etcd"), binaries / "kube-apiserver", binaries / "kubectl"):
            (assets / Path(program).name).symlink_to(program)
        environment = os.environ | {"KUBEBUILDER_ASSETS": scratch, "PODPROOF": str(PROGRAM)}

        def test(*options):
            command = ["go", "-C", ROOT / "examples/controller", "test", "-count=1", ".", *options]
            return subprocess.run(
                command, env=environment, capture_output=True, text=True, check=False
            )

        believing = test()
        assert believing.returncode == 1, believing
        assert "no outcome for" in believing.stdout and "Failed OutOf" in believing.stdout, (
            believing
        )
        safe = test("-safe")
        assert safe.returncode == 0, safe
    print("the example controller fails with its false belief, and passes without")


if __name__ == "__main__":
    sys.exit(main())
