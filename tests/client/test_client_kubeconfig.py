import shutil

from client_case import TOKEN, Case, encoded, pod

YAML = """\
apiVersion: v1
kind: Config
current-context: first
clusters:
- name: mock
  cluster:
    certificate-authority: pki/ca.crt
    server: {url}
contexts:
- {{name: first, context: {{cluster: mock, user: a}}}}
- {{name: second, context: {{cluster: mock, user: b}}}}
- {{name: anonymous, context: {{cluster: mock}}}}
- {{name: cloud, context: {{cluster: mock, user: c}}}}
users:
- name: a
  user:
    token: token-a
- name: b
  user: {{tokenFile: pki/token}}
- name: c
  user:
    auth-provider: {{name: oidc}}
preferences: {{}}
"""


class Reading(Case):
    def setUp(self):
        super().setUp()
        self.text = YAML.format(url=self.server.url)
        self.file = self.write(".kube/config", self.text)
        self.token = self.write(".kube/pki/token", "token-b\r\n")
        shutil.copy(self.authority.certificate, self.token.with_name("ca.crt"))

    def credentials(self, client):
        self.answer(pod())
        self.assertEqual(client.get(), "ok")
        return self.server.requests()[0].headers.get("Authorization")

    def test_contexts_and_relative_paths(self):
        for context, expected in [("", "a"), ("first", "a"), ("second", "b")]:
            client = self.start(kubeconfig=self.file, context=context)
            self.assertEqual(self.credentials(client), f"Bearer token-{expected}")
        self.assertIsNone(self.credentials(self.start(kubeconfig=self.file, context="anonymous")))

    def test_merge_keys(self):
        text = self.text.replace("user:\n    token:", "user: &a\n    token:")
        for user, expected in [("{<<: *a}", "token-a"), ("{<<: *a, token: mine}", "mine")]:
            self.file.write_text(text.replace("{tokenFile: pki/token}", user))
            self.assertEqual(self.credentials(self.start(context="second")), f"Bearer {expected}")

    def test_what_is_empty_or_follows_the_first_document_is_passed_over(self):
        text = self.text.replace("token: token-a", "token: token-a\n    exec: {}\n    as: ''")
        self.file.write_text(text + "---\n[broken\n")
        self.assertEqual(self.credentials(self.start()), "Bearer token-a")

    def test_the_default_file(self):
        self.assertEqual(self.credentials(self.start()), "Bearer token-a")

    def test_as_windows_saves_it(self):
        for encoding in ["utf-8-sig", "utf-16"]:
            self.file.write_text(self.text, encoding, newline="\r\n")
            self.assertEqual(self.credentials(self.start()), "Bearer token-a")

    def test_the_first_file_of_a_list_wins_and_paths_follow_their_own_file(self):
        users = [{"name": "b", "user": {"token": "mine"}}]
        mine = self.write("mine", {"current-context": "second", "users": users})
        self.environment["KUBECONFIG"] = f"{self.folder}/absent::{mine}:{self.file}"
        self.assertEqual(self.credentials(self.start()), "Bearer mine")
        self.assertEqual(self.credentials(self.start(kubeconfig=self.file)), "Bearer token-a")

    def test_a_rotated_token(self):
        client = self.start(context="second")
        self.assertEqual(self.credentials(client), "Bearer token-b")
        self.token.write_text("newer")
        self.assertEqual(self.credentials(client), "Bearer newer")
        self.token.unlink()
        self.assertEqual(self.credentials(client), "Bearer newer")

    def test_a_server_below_a_path(self):
        self.answer(pod())
        self.client({"server": self.server.url + "/k8s/c1/"}).get()
        self.assertEqual(self.server.requests()[0].path, "/k8s/c1/api/v1/namespaces/shop/pods/web")

    def test_a_refusal_names_the_file_the_line_and_the_field(self):
        self.assertEqual(
            self.start(2, context="cloud").log(),
            f"{self.file}:22: users[2].user.auth-provider: not supported; "
            "use exec, token, tokenFile or a client certificate\n",
        )


class Refusals(Case):
    def refused(self, content, expected, **options):
        with self.subTest(expected):
            file = self.write("bad", content)
            message = self.start(2, kubeconfig=file, **options).log()
            self.assertIn(expected, message)
            self.assertTrue(message.startswith(f"{file}:"), message)

    def test_files(self):
        self.assertIn("absent: cannot read", self.start(2, kubeconfig=self.folder / "absent").log())
        self.assertIn("Is a directory", self.start(2, kubeconfig=self.folder).log())
        self.assertIn(".kube/config: cannot read", self.start(2).log())
        self.environment["KUBECONFIG"] = str(self.folder / "absent")
        self.assertIn("KUBECONFIG: no such file", self.start(2).log())

    def test_documents(self):
        self.refused("", "current-context: missing")
        self.refused(TOKEN, "expected a map")
        self.refused(f'a: 1\nb: "{TOKEN}\\q"\n', ":2: not YAML or JSON")
        self.refused("[" * 100_000, "not YAML or JSON")
        self.refused("kind: Pod", "kind: expected Config")
        self.refused("current-context: a\ncurrent-context: b", ":2: current-context: is given twi")
        self.refused("a: &a {kind: Pod}\n<<: *a", ":1: kind: expected Config")
        self.refused("a: &a {kind: Pod}\nkind: Config\n<<: *a", ":1: kind: expected Config")
        self.refused('current-context: "a\\0"', "current-context: holds a NUL")
        self.refused("a:\n\tb: c\n\t- d", "not tabs")
        self.refused("current-context: a\ncontexts: {a: b}", "contexts: expected a list")

    def test_names(self):
        config = self.config()
        self.refused(config, "no context has the name asked for; there are: here", context="x")
        self.refused(config | {"users": None}, "contexts[0].context.user: no user has the name")
        self.refused(config | {"clusters": config["clusters"] * 2}, "clusters[1].name: another")

    def test_clusters(self):
        def data(text):
            return {"certificate-authority": None, "certificate-authority-data": text}

        for cluster, expected in [
            ({"server": ""}, "server: missing"),
            ({"server": ["a"]}, "server: expected a string"),
            ({"server": "http://127.0.0.1:1"}, "server: expected a URL"),
            ({"server": "127.0.0.1:1"}, "server: expected a URL"),
            ({"server": f"https://a:{TOKEN}@127.0.0.1:1"}, "server: must not have a user"),
            ({"insecure-skip-tls-verify": True}, "insecure-skip-tls-verify: not supported"),
            ({"insecure-skip-tls-verify": "perhaps"}, "insecure-skip-tls-verify: expected true"),
            ({"tls-server-name": "a/b"}, "tls-server-name: expected a host name"),
            ({"proxy-url": TOKEN}, "proxy-url: expected a URL"),
            ({"certificate-authority": "absent"}, "certificate-authority: cannot read the file"),
            ({"certificate-authority": "bad"}, "certificate-authority: the file that it names hol"),
            ({"certificate-authority-data": "AAAA"}, "certificate-authority is given too"),
            (data("café"), "certificate-authority-data: expected a PEM CERTIFICATE"),
            (data("!!"), "certificate-authority-data: expected a PEM CERTIFICATE"),
            (data(self.authority.certificate.read_text()), "certificate-authority-data: expected"),
        ]:
            self.refused(self.config(cluster), expected)

    def test_users(self):
        for user, expected in [
            ({"auth-provider": {"name": "oidc"}}, "auth-provider: not supported"),
            ({"password": TOKEN}, "password: not supported"),
            ({"token": TOKEN, "as": "other"}, "as: impersonation"),
            ({"token": f"{TOKEN}\r\nX-Other: 1"}, "token: expected a token"),
            ({"tokenFile": TOKEN}, "tokenFile: cannot read the file"),
            ({"client-key-data": encoded(self.identity.key)}, "client-certificate: missing"),
            ({"client-certificate": str(self.identity.certificate)}, "client-key: missing"),
            ({"client-key-data": TOKEN}, "client-key-data: expected a PEM PRIVATE KEY"),
        ]:
            self.refused(self.config(user=user), "users[0].user." + expected)

    def test_options(self):
        for option, name in [
            ("timeout", "timeout"),
            ("attempts", "attempts"),
            ("first", "firstBackoff"),
            ("longest", "maxBackoff"),
            ("burst", "burst"),
        ]:
            self.assertIn(f"KubeOptions: {name} must be", self.start(2, **{option: 0}).log())
        for rate in ["-1", "1e-9", "nan", "inf"]:
            self.assertIn("requestsPerSecond must be", self.start(2, rate=rate).log())
