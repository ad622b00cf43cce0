import shutil
import socket

from certificates import issue
from client_case import PATIENCE, Case, encoded, failure, pod
from mock_server import Answer

ENVTEST = """\
apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: {1}
    server: {0}/
  name: envtest
contexts:
- context:
    cluster: envtest
    user: envtest
  name: envtest
current-context: envtest
kind: Config
users:
- name: envtest
  user:
    client-certificate-data: {2}
    client-key-data: {3}
"""


class Tls(Case):
    def refused(self, client, cause):
        self.answer(pod())
        self.assertEqual(client.get(), "error")
        self.assertIn(cause, client.log())
        self.assertEqual(self.server.requests(), [], "the token must not have been sent")

    def accepted(self, client):
        self.answer(Answer(200, pod(), {"Connection": "close"}))
        self.assertEqual(client.get(), "ok")
        return self.server.requests()[0]

    def authority_data(self, authority):
        data = encoded(authority.certificate)
        return {"certificate-authority": None, "certificate-authority-data": data}

    def test_an_authority_as_data(self):
        self.accepted(self.client(self.authority_data(self.authority)))

    def test_another_authority_is_refused_and_not_tried_again(self):
        other = issue(self.folder, "other")
        for cluster in [
            {"certificate-authority": str(other.certificate)},
            self.authority_data(other),
            {"certificate-authority": None},
        ]:
            self.refused(self.client(cluster), "certificate problem")
        self.assertEqual(len(self.server.server_names), 3)

    def test_the_name_is_verified(self):
        self.serve(issue(self.folder, "named", self.authority, "DNS:api.test"))
        self.refused(self.client(), "127.0.0.1")
        self.refused(self.client({"tls-server-name": "other.test"}), "other.test")
        asked = self.accepted(self.client({"tls-server-name": "api.test"}))
        self.assertEqual(self.server.server_names[-1], "api.test")
        self.assertEqual(asked.headers["Host"], f"127.0.0.1:{self.server.server_port}")

    def test_client_certificates(self):
        self.serve(self.identity, client_authority=self.authority)
        node = issue(self.folder, "node", self.authority)
        files = {"client-certificate": "node.crt", "client-key": "node.key"}
        data = {"client-certificate-data": encoded(node.certificate)}
        data["client-key-data"] = encoded(node.key)
        self.assertEqual(self.accepted(self.client(user=data)).client, "node")

        client = self.client(user=files)
        self.assertEqual(self.accepted(client).client, "node")
        rotated = issue(self.folder, "rotated", self.authority)
        shutil.copy(rotated.certificate, node.certificate)
        shutil.copy(rotated.key, node.key)
        self.assertEqual(self.accepted(client).client, "rotated")

        self.refused(self.client(user={}), "GET /api")
        self.refused(self.client(user=files | {"client-key": str(self.identity.key)}), "key")

    def test_a_certificate_that_is_rejected_is_read_again(self):
        self.serve(self.identity, client_authority=self.authority)
        node = issue(self.folder, "node", self.authority)
        client = self.client(user={"client-certificate": "node.crt", "client-key": "node.key"})
        self.answer(failure(401))
        self.assertEqual((client.get(), self.server.requests()[0].client), ("error", "node"))
        rotated = issue(self.folder, "rotated", self.authority)
        shutil.copy(rotated.certificate, node.certificate)
        shutil.copy(rotated.key, node.key)
        self.assertEqual(self.accepted(client).client, "rotated")

    def test_a_kubeconfig_in_the_shape_of_envtest(self):
        self.serve(self.identity, client_authority=self.authority)
        admin = issue(self.folder, "admin", self.authority)
        text = ENVTEST.format(
            self.server.url,
            *map(encoded, [self.authority.certificate, admin.certificate, admin.key]),
        )
        asked = self.accepted(self.start(kubeconfig=self.write("envtest", text)))
        self.assertEqual((asked.client, asked.path), ("admin", "/api/v1/namespaces/shop/pods/web"))

    def test_only_the_proxy_of_the_kubeconfig_is_used(self):
        proxy = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        proxy.settimeout(PATIENCE)
        url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        self.environment |= {"https_proxy": url, "no_proxy": "", "NO_PROXY": ""}
        self.accepted(self.client())

        client = self.client({"proxy-url": url}, attempts=1)
        client.tell("get", "shop", "web")
        with proxy.accept()[0] as tunnel, tunnel.makefile() as lines:
            self.assertIn(f"CONNECT 127.0.0.1:{self.server.server_port} ", lines.readline())
        self.assertEqual(client.hear(), ["error"])
