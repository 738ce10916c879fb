"""A real etcd and kube-apiserver for one test, and what a user does with kubectl and Helm."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = Any

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "host-shim/deploy"
CHART = DEPLOY / "chart"
HELM = ROOT / ".tools/chart/bin/helm"
KUBECTL = ROOT / ".tools/cluster/bin/kubectl"
PROMETHEUS = ROOT / ".tools/cluster/usr/bin"
GPU = "nvidia.com/gpu"
GROUP = "muster.sched/group"


def run(*command: str | Path, stdin: str = "", env: dict[str, str] | None = None) -> str:
    """Returns the output, or fails the test with the errors."""
    done = subprocess.run(
        command, input=stdin, env=os.environ | (env or {}), capture_output=True, text=True
    )
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(map(str, command))}:\n{done.stdout}{done.stderr}")
    return done.stdout


def eventually(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 180
    while not holds():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting until {what}")
        time.sleep(0.3)


def scratch(test: unittest.TestCase) -> Path:
    folder = Path(tempfile.mkdtemp())
    test.addCleanup(shutil.rmtree, folder)
    return folder


def start(test: unittest.TestCase, log: Path, *command: str | Path) -> subprocess.Popen[bytes]:
    """Runs a server until the test ends."""
    with log.open("wb") as file:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file)
    test.addCleanup(process.wait)
    test.addCleanup(process.terminate)
    return process


class Cluster:
    def __init__(self, test: unittest.TestCase, *flags: str) -> None:
        """The flags are kube-apiserver's."""
        self.test = test
        self.folder = scratch(test)
        kubeconfig = self.folder / "kubeconfig"
        self.env = {"KUBECONFIG": str(kubeconfig), "HOME": str(self.folder)}
        log = self.folder / "control-plane.log"
        servers = start(test, log, ROOT / "scripts/control-plane.sh", self.folder, *flags)
        eventually("the servers run", lambda: kubeconfig.exists() or servers.poll() is not None)
        test.assertTrue(kubeconfig.exists(), log.read_text())

    def kubectl(self, *arguments: str | Path, stdin: str = "") -> str:
        return run(KUBECTL, *arguments, stdin=stdin, env=self.env)

    def helm(self, *arguments: str | Path, values: Json = None) -> str:
        more = ["--values=-"] if values else []
        return run(HELM, *arguments, *more, stdin=json.dumps(values), env=self.env)

    def get(self, *arguments: str) -> Json:
        return json.loads(self.kubectl("get", "--output=json", *arguments))

    def create(self, *objects: Json) -> None:
        self.kubectl("create", "--filename=-", stdin="".join(map(json.dumps, objects)))

    def allows(self, namespace: str, attributes: dict[str, str]) -> bool:
        """Whether Muster's account in that namespace may do that."""
        user = f"system:serviceaccount:{namespace}:muster"
        review = {"spec": {"user": user, "resourceAttributes": attributes}}
        path = "--raw=/apis/authorization.k8s.io/v1/subjectaccessreviews"
        answer = json.loads(self.kubectl("create", path, "--filename=-", stdin=json.dumps(review)))
        return bool(answer["status"]["allowed"])

    def leftovers(self) -> list[str]:
        """The objects of any kind that are named after Muster."""
        kinds = self.kubectl("api-resources", "--verbs=list,delete", "--output=name").split()
        names = self.kubectl("get", ",".join(kinds), "--all-namespaces", "--output=name").split()
        return [name for name in names if "muster" in name and not name.startswith("event")]

    def add_node(self, name: str, gpus: int) -> None:
        room = {"cpu": "64", "memory": "256Gi", "pods": "110", GPU: str(gpus)}
        status = {"capacity": room, "conditions": [{"type": "Ready", "status": "True"}]}
        self.create(
            {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": status}
        )

    def add_gang(self, name: str, size: int, ranks: range | None = None, **spec: Json) -> None:
        """Creates its members, or those of `ranks`."""
        members = [member(name, rank, **spec) for rank in ranks or range(size)]
        for pod in members:
            pod["metadata"]["labels"][GROUP] = name
            pod["metadata"]["annotations"] = {"muster.sched/min-count": str(size)}
        self.create(*members)

    def members(self, gang: str) -> list[Json]:
        return list(self.get("pods", f"--selector=app={gang}")["items"])

    def bound(self, gang: str) -> dict[str, str]:
        """The node of each bound member, by its UID."""
        pods = [pod for pod in self.members(gang) if "nodeName" in pod["spec"]]
        return {pod["metadata"]["uid"]: pod["spec"]["nodeName"] for pod in pods}

    def shows(self, gang: str, reason: str, message: str = "") -> None:
        """Waits until every member has that reason, and that text in its message."""

        def has_it(pod: Json) -> bool:
            return any(
                condition["type"] == "muster.sched/GroupReady"
                and condition["reason"] == reason
                and message in condition["message"]
                for condition in pod["status"].get("conditions", [])
            )

        eventually(f"{gang} shows {reason}", lambda: {*map(has_it, self.members(gang))} == {True})

    def waits(self, gang: str, reason: str, message: str = "") -> None:
        self.shows(gang, reason, message)
        self.test.assertEqual(self.bound(gang), {})

    def starts(self, gang: str, size: int) -> None:
        eventually(f"{gang} is bound", lambda: len(self.bound(gang)) == size)
        self.shows(gang, "Complete")


def member(gang: str, rank: int, **spec: Json) -> Json:
    """A pod with one GPU, whose deletion waits for no kubelet."""
    container = {"name": "main", "image": "example", "resources": {"limits": {GPU: "1"}}}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": f"{gang}-{rank}", "labels": {"app": gang}},
        "spec": {
            "schedulerName": "muster",
            "terminationGracePeriodSeconds": 0,
            "containers": [container],
            **spec,
        },
    }
