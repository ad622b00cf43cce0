"""etcd, kube-apiserver and single controllers, and an administrator's access to them."""

import contextlib
import http.client
import json
import secrets
import ssl
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from . import feature_gates
from .daemons import Daemons, Version
from .layout import API_PORT, BIN, LAB, NODE, NODE_GRACE_SECONDS, NODE_IP
from .support import Json, LabError, say, sh

USERS = {
    "admin": "admin",
    "kubelet": "system:node:" + NODE,
    "controller": "system:kube-controller-manager",
}
PKI = LAB / "pki"
CA = PKI / "ca.crt"
AUDIT_LOG = LAB / "audit.log"
STRATEGIC_MERGE = "application/strategic-merge-patch+json"
NETWORK_ERRORS = (OSError, http.client.HTTPException)


class ApiError(LabError):
    def __init__(self, request: str, status: int, text: bytes) -> None:
        super().__init__(f"{request}: {status} {text[:500].decode(errors='replace')}")
        self.status = status


def issue_certificate(name: str, *extensions: str) -> tuple[Path, Path]:
    """A certificate and its key. The first must be that of the CA, which signs the others."""
    certificate, key = PKI / f"{name}.crt", PKI / f"{name}.key"
    sh("openssl", "ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", key)
    argv: list[object] = ["-key", key, "-subj", f"/CN={name}", "-days", 30, "-out", certificate]
    if certificate != CA:
        argv += ["-CA", CA, "-CAkey", PKI / "ca.key"]
        argv += [f"-addext={text}" for text in ("basicConstraints=CA:FALSE", *extensions)]
    sh("openssl", "req", "-x509", *argv)
    return certificate, key


def write_kubeconfig(name: str, cluster: Json, user: Json) -> Path:
    path = LAB / f"{name}.kubeconfig"
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "lab",
        "clusters": [{"name": "lab", "cluster": cluster}],
        "users": [{"name": "lab", "user": user}],
        "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
    }
    path.write_text(json.dumps(config))
    return path


class ControlPlane:
    def __init__(self, daemons: Daemons, gates: Sequence[str] = ()) -> None:
        self.daemons = daemons
        self.version = Version.of("kube-apiserver")
        self.tokens = {user: secrets.token_hex(16) for user in USERS}
        self._gates = feature_gates.option(gates)
        PKI.mkdir()
        issue_certificate("ca")
        issue_certificate("server", "subjectAltName=IP:127.0.0.1")
        issue_certificate("accounts")
        self._tls = ssl.create_default_context(cafile=CA)
        (LAB / "tokens.csv").write_text(
            "".join(f"{self.tokens[user]},{name},{user}\n" for user, name in USERS.items())
        )
        pods = {"group": "", "resources": ["pods", "pods/status"]}
        rule = {"level": "RequestResponse", "namespaces": ["formats"], "resources": [pods]}
        policy = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [rule]}
        (LAB / "audit-policy.json").write_text(json.dumps(policy))

    def kubeconfig(self, user: str) -> Path:
        cluster = {"server": f"https://127.0.0.1:{API_PORT}", "certificate-authority": str(CA)}
        return write_kubeconfig(user, cluster, {"token": self.tokens[user]})

    def start(self) -> None:
        """Does not wait; see `wait_until_up`."""
        clients = "http://127.0.0.1:2379"
        urls = [f"--listen-client-urls={clients}", f"--advertise-client-urls={clients}"]
        peers = "--listen-peer-urls=http://127.0.0.1:2380"
        self.daemons.start("etcd", ["etcd", f"--data-dir={LAB}/etcd", peers, *urls])
        self.start_api_server()

    def start_api_server(self) -> None:
        flags = [
            "--etcd-servers=http://127.0.0.1:2379",
            f"--cert-dir={PKI}",
            f"--tls-cert-file={PKI}/server.crt",
            f"--tls-private-key-file={PKI}/server.key",
            f"--client-ca-file={CA}",
            "--bind-address=127.0.0.1",
            f"--secure-port={API_PORT}",
            f"--advertise-address={NODE_IP}",
            "--service-cluster-ip-range=10.96.0.0/24",
            f"--token-auth-file={LAB}/tokens.csv",
            "--authorization-mode=AlwaysAllow",
            "--disable-admission-plugins=ServiceAccount",
            "--watch-cache=false",  # so that a watch can resume across a restart
            f"--audit-policy-file={LAB}/audit-policy.json",
            f"--audit-log-path={AUDIT_LOG}",
        ]
        if self.version.minor >= 20:
            flags += [
                "--service-account-issuer=https://localhost",
                f"--service-account-key-file={PKI}/accounts.key",
                f"--service-account-signing-key-file={PKI}/accounts.key",
            ]
        else:
            flags += ["--insecure-port=0"]
        self.daemons.start("kube-apiserver", [BIN / "kube-apiserver", *flags, *self._gates])

    def kill_api_server(self) -> None:
        self.daemons.kill("kube-apiserver")

    def wait_until_up(self) -> None:
        def healthy() -> bool:
            try:
                with self._request("GET", "/healthz") as response:
                    return response.status == 200
            except NETWORK_ERRORS:
                return False

        self.daemons.require(healthy, 180, "the API server")

    def start_controller(self, name: str) -> None:
        if not (BIN / "kube-controller-manager").exists():
            raise LabError("this needs kube-controller-manager beside the kubelet (--k8s)")
        flags = [
            f"--kubeconfig={self.kubeconfig('controller')}",
            "--secure-port=0",
            f"--controllers={name}",
            "--leader-elect=false",
            "--node-monitor-period=1s",
            f"--node-monitor-grace-period={NODE_GRACE_SECONDS}s",
            "--v=2",
        ]
        self.daemons.start("controller", [BIN / "kube-controller-manager", *flags, *self._gates])

    def stop_controller(self) -> None:
        self.daemons.kill("controller")

    def connect(self, timeout: float | None) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(
            "127.0.0.1", API_PORT, context=self._tls, timeout=timeout
        )

    @contextlib.contextmanager
    def _request(
        self, method: str, path: str, body: Json | None = None, timeout: float | None = 60
    ) -> Iterator[http.client.HTTPResponse]:
        headers = {
            "Authorization": "Bearer " + self.tokens["admin"],
            "Content-Type": STRATEGIC_MERGE if method == "PATCH" else "application/json",
            "User-Agent": "podproof-lab",
        }
        with contextlib.closing(self.connect(timeout)) as connection:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            yield connection.getresponse()

    def api(self, method: str, path: str, body: Json | None = None) -> Json:
        """Raises ApiError, except for a DELETE of what is gone already."""
        with self._request(method, path, body) as response:
            text = response.read()
        if response.status >= 400 and (method, response.status) != ("DELETE", 404):
            raise ApiError(f"{method} {path}", response.status, text)
        answer: Json = json.loads(text)
        return answer

    def pods_version(self) -> str:
        return str(self.api("GET", "/api/v1/pods")["metadata"]["resourceVersion"])

    def watch_pods(self, version: str, observe: Callable[[bytes, Json], None]) -> None:
        """Never returns. It resumes without loss after an outage of the API server."""
        while True:
            try:
                path = f"/api/v1/pods?watch=true&resourceVersion={version}"
                with self._request("GET", path, timeout=None) as response:
                    while response.status == 200 and (line := response.readline()):
                        event = json.loads(line)
                        if event["type"] == "ERROR":
                            say(f"watch error: {event['object']}")
                            break
                        version = event["object"]["metadata"]["resourceVersion"]
                        observe(line, event)
            except (*NETWORK_ERRORS, ValueError):
                pass
            time.sleep(0.2)
