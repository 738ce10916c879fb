"""Does a kubelet's part for one pod of the deployment, as the API server has stored it.

The containers get their arguments, variables, volumes, hostname and service account. They share
this host's network, so a loopback address of their own stands for the pod's.
"""

import itertools
import os
import signal
import subprocess
from pathlib import Path

from cluster import Cluster, Json, eventually, run, scratch, start
from images import Image, of_this_host

ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"
serials = itertools.count(1)


def template_in(cluster: Cluster, namespace: str) -> Json:
    return cluster.get("deployment/muster", "--namespace", namespace)["spec"]["template"]


class Pod:
    def __init__(self, cluster: Cluster, namespace: str, image: Image) -> None:
        """Returns when the pod is ready. `image` is Muster's."""
        self.cluster = cluster
        self.namespace = namespace
        self.template = template_in(cluster, namespace)
        serial = next(serials)
        self.name = f"muster-{serial}"
        self.ip = f"127.{100 + serial}.{os.getpid() >> 8 & 255}.{os.getpid() & 255}"
        self.folder = scratch(cluster.test)
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        cluster.test.addCleanup(self.check_logs)

        # The server learns of roles through a watch of its own.
        lease = {"group": "coordination.k8s.io", "resource": "leases", "namespace": namespace}
        for right in (lease | {"verb": "create"}, {"resource": "pods", "verb": "list"}):
            self.await_right(right)
        self.write_account()
        self.update_volumes()
        (muster,) = self.template["spec"]["initContainers"]
        (scheduler,) = self.template["spec"]["containers"]
        self.start(muster, image)
        self.await_probe(muster, "startupProbe")
        self.start(scheduler, of_this_host(cluster.folder / scheduler["command"][0]))
        self.await_probe(scheduler, "readinessProbe")

    def await_right(self, right: dict[str, str]) -> None:
        eventually(f"it may {right}", lambda: self.cluster.allows(self.namespace, right))

    def write_account(self) -> None:
        name = self.template["spec"]["serviceAccountName"]
        account = self.folder / "account"
        account.mkdir()
        token = self.cluster.kubectl("create", "token", name, "--namespace", self.namespace)
        (account / "token").write_text(token.strip())
        (account / "namespace").write_text(self.namespace)
        (account / "ca.crt").write_bytes((self.cluster.folder / "ca.crt").read_bytes())

    def update_volumes(self) -> None:
        for volume in self.template["spec"]["volumes"]:
            folder = self.folder / volume["name"]
            folder.mkdir(exist_ok=True)
            name = volume["configMap"]["name"]
            files = self.cluster.get("configmap", name, "--namespace", self.namespace)["data"]
            for file, text in files.items():
                (folder / file).write_text(self.on_own_address(text))

    def on_own_address(self, text: str) -> str:
        return text.replace("127.0.0.1:", f"{self.ip}:")

    def start(self, container: Json, image: Image) -> None:
        fields = {"status.podIP": self.ip, "metadata.namespace": self.namespace}
        env = {v["name"]: fields[v["valueFrom"]["fieldRef"]["fieldPath"]] for v in container["env"]}
        arguments = [self.on_own_address(argument) for argument in container["args"]]
        for name, value in env.items():
            arguments = [argument.replace(f"$({name})", value) for argument in arguments]
        server = self.cluster.kubectl("config", "view", "-o=jsonpath={.clusters[0].cluster.server}")
        env |= {"KUBERNETES_SERVICE_HOST": "127.0.0.1"}
        env |= {"KUBERNETES_SERVICE_PORT": server.rpartition(":")[2]}

        options: list[str | Path] = ["--unshare-uts", "--hostname", self.name]
        options += ["--ro-bind", self.folder / "account", ACCOUNT]
        for mount in container.get("volumeMounts", []):
            options += ["--ro-bind", self.folder / mount["name"], mount["mountPath"]]
        for variable in env.items():
            options += ["--setenv", *variable]
        log = self.folder / f"{container['name']}.log"
        command = [*image.command(*options), *arguments]
        self.processes[container["name"]] = start(self.cluster.test, log, *command)

    def address_of(self, port_name: str) -> str:
        spec = self.template["spec"]
        ports = [
            port for each in spec["initContainers"] + spec["containers"] for port in each["ports"]
        ]
        (number,) = (port["containerPort"] for port in ports if port["name"] == port_name)
        return f"{self.ip}:{number}"

    def await_probe(self, container: Json, probe: str) -> None:
        get = container[probe]["httpGet"]
        url = f"{get['scheme']}://{self.address_of(get['port'])}{get['path']}"
        curl = ["curl", "--silent", "--fail", "--insecure", "--noproxy", "*", url]

        def passes() -> bool:
            assert self.processes[container["name"]].poll() is None, self.logs()
            return subprocess.run(curl, capture_output=True).returncode == 0

        eventually(f"{url} answers", passes)

    def leads(self) -> bool:
        lease = self.cluster.get("lease/muster", "--namespace", self.namespace)
        return bool(lease["spec"].get("holderIdentity", "").startswith(f"{self.name}_"))

    def stop(self) -> None:
        """Ends the scheduler and then its sidecar, as at the pod's deletion."""
        for process in reversed(self.processes.values()):
            # bubblewrap passes no signal on.
            os.kill(int(run("pgrep", "--parent", str(process.pid))), signal.SIGTERM)
            process.wait(self.template["spec"]["terminationGracePeriodSeconds"])
        self.cluster.test.assertEqual(self.processes["muster"].returncode, 0, self.logs())

    def logs(self) -> str:
        return "".join(log.read_text() for log in self.folder.glob("*.log"))

    def check_logs(self) -> None:
        print(f"---- {self.name}\n{self.logs()}")
        self.cluster.test.assertFalse("is forbidden" in self.logs(), f"{self.name} lacks a right")
