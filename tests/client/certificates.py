"""Authorities and certificates for one run of the tests."""

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Identity:
    certificate: Path
    key: Path


def issue(folder: Path, name: str, signer: Identity | None = None, names: str = "") -> Identity:
    """Without a signer, an authority."""
    made = Identity(folder / f"{name}.crt", folder / f"{name}.key")
    command: list[str | Path] = ["openssl", "req", "-x509", "-nodes", "-days", "2"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-subj", f"/CN={name}"]
    command += ["-out", made.certificate, "-keyout", made.key]
    if signer:
        command += ["-CA", signer.certificate, "-CAkey", signer.key]
        command += ["-addext", "basicConstraints=critical,CA:FALSE"]
    if names:
        command += ["-addext", f"subjectAltName={names}"]
    subprocess.run(command, check=True, capture_output=True)
    return made
