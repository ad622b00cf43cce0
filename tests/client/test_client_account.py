"""In a pod, with the mock server as the cluster and a service account of the test's own."""

from certificates import issue
from client_case import SERVER_DRIVER, TOKEN, Case


class ServiceAccount(Case):
    program = SERVER_DRIVER

    def setUp(self):
        super().setUp()
        self.environment["KUBERNETES_SERVICE_HOST"] = "127.0.0.1"
        self.environment["KUBERNETES_SERVICE_PORT"] = str(self.server.server_port)
        self.token = self.write("account/token", "of-the-pod")
        self.trusted = self.write("account/ca.crt", self.authority.certificate.read_text())

    def token_of(self, client):
        self.answer({})
        self.assertEqual(client.outcome("GET", "/version"), "200")
        return self.server.requests()[0].headers["Authorization"].removeprefix("Bearer ")

    def test_it_is_used_without_a_kubeconfig(self):
        self.assertEqual(self.token_of(self.start()), "of-the-pod")
        self.write(".kube/config", "kind: Config\nclusters: null\ncurrent-context: ''\n")
        self.assertEqual(self.token_of(self.start()), "of-the-pod")
        del self.environment["HOME"]
        self.assertEqual(self.token_of(self.start()), "of-the-pod")

    def test_any_kubeconfig_outranks_it(self):
        file = self.write("mine", self.config())
        self.assertEqual(self.token_of(self.start(kubeconfig=file)), TOKEN)
        self.environment["KUBECONFIG"] = str(file)
        self.assertEqual(self.token_of(self.start()), TOKEN)
        self.environment["KUBECONFIG"] = ""
        self.write(".kube/config", self.config())
        self.assertEqual(self.token_of(self.start()), TOKEN)

    def test_it_does_not_stand_in_for_what_was_asked_for(self):
        self.assertIn("absent: cannot read", self.start(2, kubeconfig="absent").log())
        self.assertIn(".kube/config: cannot read", self.start(2, context="test").log())
        self.write(".kube/config", "[broken")
        self.assertIn("not YAML", self.start(2).log())
        self.environment["KUBECONFIG"] = "absent"
        self.assertIn("KUBECONFIG: no such file", self.start(2).log())

    def test_it_needs_both_variables(self):
        self.environment["KUBERNETES_SERVICE_PORT"] = ""
        self.assertIn(".kube/config: cannot read", self.start(2).log())

    def test_the_token_is_rotated_by_moving_a_link(self):
        client = self.start()
        self.assertEqual(self.token_of(client), "of-the-pod")
        self.token.unlink()
        self.assertEqual(self.token_of(client), "of-the-pod")
        self.token.symlink_to(self.write("account/..data/token", "newer\n"))
        self.assertEqual(self.token_of(client), "newer")

    def test_only_its_authority_is_trusted(self):
        self.trusted.write_text(issue(self.folder, "other").certificate.read_text())
        client = self.start()
        client.tell("GET", "/version")
        self.assertIn("certificate problem", client.hear()[1])
        self.assertEqual(self.server.requests(), [])

    def test_an_ipv6_address_is_accepted(self):
        self.environment["KUBERNETES_SERVICE_HOST"] = "::1"
        self.assertEqual(self.start().end(), (0, "", ""))

    def test_refusals(self):
        def refused(expected):
            message = self.start(2).log()
            self.assertTrue(message.startswith(expected), message)
            self.assertIn("service account is used since there is no kubeconfig", message)

        self.trusted.write_text("nothing")
        refused("account/ca.crt: holds no PEM CERTIFICATE")
        self.token.write_text(f"{TOKEN} and more")
        refused("account/token: expected a token")
        self.token.unlink()
        refused("account/token: cannot read it: No such file")
        for port in ["https", "0", "65536", "1/a"]:
            self.environment["KUBERNETES_SERVICE_PORT"] = port
            refused("KUBERNETES_SERVICE_PORT: expected a number")
        self.environment["KUBERNETES_SERVICE_HOST"] = "a@127.0.0.1"
        refused("KUBERNETES_SERVICE_HOST: expected a host name")
