"""Exec credential plugins, which are shell scripts here."""

import json
import os
import pty
import select
import subprocess
import time

from certificates import issue
from client_case import DRIVER, PATIENCE, SERVER_DRIVER, TOKEN, Case, encoded, failure, pod

V1 = "client.authentication.k8s.io/v1"
BETA = V1 + "beta1"

# It counts its runs, keeps what it was given, and prints the answer for that run.
PLUGIN = """\
#!/bin/sh
echo >> runs
printf '%s\\n' "$@" > arguments
printf %s "$KUBERNETES_EXEC_INFO" > info
{}
cat "answer-$(wc -l < runs)"
"""


def credential(version=V1, **status):
    return {"apiVersion": version, "kind": "ExecCredential", "status": status}


class PluginCase(Case):
    def plugin(self, *answers, script="", **settings):
        """Gives the kubeconfig's user."""
        self.write("runs", "")
        self.write("bin/login", PLUGIN.format(script)).chmod(0o700)
        for run, answer in enumerate(answers, 1):
            self.write(f"answer-{run}", answer)
        usual = {"apiVersion": V1, "command": "bin/login", "interactiveMode": "Never"}
        return {"exec": usual | settings}

    def read(self, name):
        return (self.folder / name).read_text()

    def fifo(self, name):
        os.mkfifo(self.folder / name)
        return self.enterContext(open(self.folder / name, "r+b", buffering=0))

    def runs(self):
        return len(self.read("runs"))

    def asked(self, client):
        self.answer(pod())
        self.assertEqual(client.get(), "ok")
        return self.server.requests()[-1]

    def token_of(self, client):
        return self.asked(client).headers["Authorization"].removeprefix("Bearer ")


class Running(PluginCase):
    def test_what_it_is_given(self):
        self.environment |= {"KEPT": "kept", "CHANGED": "old", "KUBERNETES_EXEC_INFO": "stale"}
        arguments = ["a b", "", "$HOME; *"]
        user = self.plugin(
            credential(token=TOKEN),
            script='echo "$KEPT $CHANGED" > environment; cat > input',
            args=arguments,
            env=[{"name": "CHANGED", "value": "a"}, {"name": "CHANGED", "value": "b=c"}],
        )
        self.assertEqual(self.token_of(self.client(user=user)), TOKEN)
        self.assertEqual(self.read("arguments").splitlines(), arguments)
        self.assertEqual((self.read("environment"), self.read("input")), ("kept b=c\n", ""))
        self.assertEqual(
            json.loads(self.read("info")),
            {"apiVersion": V1, "kind": "ExecCredential", "spec": {"interactive": False}},
        )

    def test_v1beta1_needs_no_interactive_mode(self):
        user = self.plugin(credential(BETA, token="a"), apiVersion=BETA, interactiveMode=None)
        self.assertEqual(self.token_of(self.client(user=user)), "a")
        self.assertEqual(json.loads(self.read("info"))["apiVersion"], BETA)

    def test_a_name_is_on_the_path_and_a_path_starts_at_the_kubeconfig(self):
        self.environment["PATH"] += f":{self.folder}/bin"
        user = self.plugin(credential(token="a"), command="../bin/login")
        file = self.write("other/config", self.config(user=user))
        self.assertEqual(self.token_of(self.start(kubeconfig=file)), "a")
        user = self.plugin(credential(token="b"), command="mock-login")
        (self.folder / "bin/login").rename(self.folder / "bin/mock-login")
        self.assertEqual(self.token_of(self.client(user=user)), "b")

    def with_extension(self, yaml, status=0):
        user = self.plugin(credential(token="a"), provideClusterInfo=True)
        extensions = [
            {"name": "other", "extension": {"a": 1}},
            {"name": "client.authentication.k8s.io/exec", "extension": "HERE"},
        ]
        text = json.dumps(self.config({"extensions": extensions}, user)).replace('"HERE"', yaml)
        return self.start(status, kubeconfig=self.write("config", text))

    def test_cluster_info(self):
        self.asked(self.with_extension("{a: [1, 2.5, '3', true, 'no', null, b, ''], c: {}}"))
        self.assertEqual(
            json.loads(self.read("info"))["spec"]["cluster"],
            {
                "server": self.server.url,
                "certificate-authority-data": encoded(self.authority.certificate),
                "config": {"a": [1, 2.5, "3", True, "no", None, "b", ""], "c": {}},
            },
        )

    def test_an_extension_has_limits(self):
        self.assertIn("nested more than 64", self.with_extension("[" * 99 + "]" * 99, 2).log())
        doubled = ", ".join(f"&a{n + 1} [*a{n}, *a{n}]" for n in range(40))
        self.assertIn("larger than 64 KiB", self.with_extension(f"[&a0 x, {doubled}]", 2).log())

    def test_a_given_credential_outranks_it(self):
        client = self.client(user=self.plugin(credential(token="a")) | {"token": TOKEN})
        self.assertEqual((self.token_of(client), self.runs()), (TOKEN, 0))

    def test_it_has_the_terminal_unless_its_mode_is_never(self):
        for mode, interactive in [("Never", False), ("IfAvailable", True), ("Always", True)]:
            user = self.plugin(
                credential(token="a"), script="test -t 0; echo $? > tty", interactiveMode=mode
            )
            keyboard, terminal = pty.openpty()
            self.addCleanup(os.close, keyboard)
            self.addCleanup(os.close, terminal)
            os.write(keyboard, b"get\tshop\tweb\n\x04")
            self.answer(pod())
            output = subprocess.check_output(
                [DRIVER, f"kubeconfig={self.write('config', self.config(user=user))}"],
                stdin=terminal,
                env=self.environment,
                cwd=self.folder,
                timeout=PATIENCE,
            )
            self.assertEqual(output[:2], b"ok")
            self.assertEqual(json.loads(self.read("info"))["spec"]["interactive"], interactive)
            self.assertEqual(self.read("tty") == "0\n", interactive)

    def test_a_daemon_that_it_leaves_is_not_awaited(self):
        self.fifo("gate")  # the daemon ends when this is closed
        user = self.plugin(credential(token="a"), script="exec 3< gate; cat <&3 2> /dev/null &")
        self.assertEqual(self.token_of(self.client(user=user)), "a")


class Caching(PluginCase):
    def test_until_it_expires(self):
        user = self.plugin(
            credential(token="a", expirationTimestamp="2001-01-01T00:00:00Z"),
            credential(token="b", expirationTimestamp="9999-01-01T00:00:00.5+01:00"),
        )
        client = self.client(user=user)
        self.assertEqual([self.token_of(client) for _ in range(3)], ["a", "b", "b"])

    def test_until_it_is_rejected(self):
        client = self.client(user=self.plugin(credential(token=TOKEN), credential(token="b")))
        self.answer(failure(403))
        self.assertEqual((client.get(), self.token_of(client)), ("error", TOKEN))
        self.answer(failure(401, "Unauthorized", f"{TOKEN} has expired"))
        self.assertEqual((client.get(), self.token_of(client)), ("error", "b"))
        self.assertIn("HTTP 401: Unauthorized: *** has expired", client.log())

    def test_a_new_certificate_gets_a_new_connection(self):
        def pair(name, **status):
            made = issue(self.folder, name, self.authority)
            status["clientCertificateData"] = made.certificate.read_text()
            return credential(clientKeyData=made.key.read_text(), **status)

        self.serve(self.identity, client_authority=self.authority)
        user = self.plugin(
            pair("old", expirationTimestamp="2001-01-01T00:00:00Z"),
            pair("new"),
            script="ls -l /proc/$$/fd > files",
        )
        client = self.client(user=user)
        asked = [self.asked(client) for _ in range(3)]
        self.assertEqual([each.client for each in asked], ["old", "new", "new"])
        self.assertEqual(asked[1].port, asked[2].port)
        self.assertNotIn("Authorization", asked[0].headers)
        self.assertNotIn("socket:", self.read("files"))

    def test_a_failure_is_not_kept(self):
        client = self.client(user=self.plugin("", credential(token="b")))
        self.assertEqual((client.get(), self.runs()), ("error", 1))
        self.assertEqual(self.token_of(client), "b")


class Sharing(PluginCase):
    program = SERVER_DRIVER

    def together(self, client, count):
        for _ in range(count):
            client.tell("&GET", "/version")
        return [client.hear()[0] for _ in range(count)]

    def test_channels_share_one_run(self):
        client = self.client(user=self.plugin(credential(token="a"), script="sleep 0.1"))
        self.answer(*[{}] * 5)
        self.assertEqual((self.together(client, 5), self.runs()), (["200"] * 5, 1))

    def test_those_who_wait_share_a_failure(self):
        client = self.client(user=self.plugin(script="sleep 1; exit 1"))
        self.assertEqual((self.together(client, 3), self.runs()), (["0"] * 3, 1))


class Failures(PluginCase):
    def fails(self, expected, *answers, timeout=10_000, **settings):
        with self.subTest(expected):
            client = self.client(user=self.plugin(*answers, **settings), timeout=timeout)
            self.assertEqual(client.get(), "error")
            self.assertIn(expected, client.log())
            self.assertRegex(client.log(), r"config-\d+:\d+: users\[0\]\.user\.exec: ")
            self.assertEqual(self.server.requests(), [])

    def test_of_the_program(self):
        secrets = {"args": [TOKEN], "env": [{"name": "A", "value": TOKEN}]}
        self.fails("login exited with 3", script="echo $A; exit 3", **secrets)
        self.fails("login was ended by signal 9", script="kill -9 $$")
        self.fails("printed more than 1 MiB", script="exec yes")
        self.fails("did not end within 120 ms", script="exec sleep 100", timeout=20)
        self.fails("cannot be started: Permission denied", command="./runs")
        self.fails("no-login is not installed: Get it", command="no-login", installHint="Get\nit")
        self.fails("arguments belong in args", command=f"bin/login --key {TOKEN}")
        self.fails("standard input is not a terminal", interactiveMode="Always")

    def test_of_its_output(self):
        key = self.identity.key.read_text()
        for output, expected in [
            ("", "expected an ExecCredential"),
            (TOKEN, "expected an ExecCredential"),
            (f'{{"status": {{"token": "{TOKEN}', "not YAML or JSON"),
            (credential(token=TOKEN) | {"kind": TOKEN}, "kind: expected ExecCredential"),
            (credential(BETA, token=TOKEN), f"apiVersion: expected {V1}, as in the kubeconfig"),
            (credential(), "status: missing"),
            (credential(token=""), "status: has neither a token nor"),
            (credential(token=f"{TOKEN}\r\nA: b"), "status.token: expected a token"),
            (credential(token="a", expirationTimestamp=TOKEN), "Timestamp: expected a time"),
            (credential(clientKeyData=key), "clientKeyData go together"),
            (credential(clientKeyData=TOKEN), "clientKeyData: expected a PEM PRIVATE KEY"),
        ]:
            self.fails(expected, output)

    def test_of_the_kubeconfig(self):
        for settings, expected in [
            ({"apiVersion": None}, "apiVersion: missing"),
            ({"apiVersion": V1 + "alpha1"}, f"apiVersion: expected {V1} or {BETA}"),
            ({"command": ""}, "command: missing"),
            ({"args": TOKEN}, "args: expected a list"),
            ({"args": ["a\0"]}, "args[0]: holds a NUL"),
            ({"env": [{"value": TOKEN}]}, "env[0].name: missing"),
            ({"env": [{"name": f"A={TOKEN}"}]}, "env[0].name: must not have a '='"),
            ({"interactiveMode": None}, "interactiveMode: missing; v1 needs Never, IfAvailable or"),
            ({"interactiveMode": "never"}, "interactiveMode: expected Never, IfAvailable or"),
        ]:
            file = self.write("bad", self.config(user=self.plugin(**settings)))
            self.assertIn("users[0].user.exec." + expected, self.start(2, kubeconfig=file).log())

    def test_cancelling_ends_it(self):
        told = self.fifo("process")
        client = self.client(user=self.plugin(script="echo $$ > process; exec sleep 100"))
        client.tell("&get", "shop", "web")
        self.assertTrue(select.select([told], [], [], PATIENCE)[0])
        process = int(told.readline())
        start = time.monotonic()
        self.assertEqual(client.end(), (0, "error\n", ""))
        self.assertLess(time.monotonic() - start, 10)
        self.assertFalse(os.path.exists(f"/proc/{process}"))
