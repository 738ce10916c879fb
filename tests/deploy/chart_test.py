"""The chart's whole life on a real API server, with Muster running from its image."""

import json
import unittest

import images
from cluster import CHART, GPU, Cluster, Json, eventually
from monitoring import Monitoring
from pod import Pod, template_in

NAMESPACE = "gpu-scheduling"
RELEASE = ("--namespace", NAMESPACE, "muster")
DELETE_PODS = {"verb": "delete", "resource": "pods"}


def values(limit: int, preemption: bool = False) -> Json:
    queue = {"name": "ml", "namespaces": ["default"], "guaranteed": {GPU: 1}, "limit": {GPU: limit}}
    # A stalled machine must not cost the scheduler its lease.
    patience = ["--leader-elect-lease-duration=20m", "--leader-elect-renew-deadline=10m"]
    return {
        "image": {"repository": "registry.example.com/muster"},
        "queues": [queue],
        "preemption": preemption,
        "settings": {"reservationPatienceMs": 3_600_000},
        "muster": {"extraArgs": ["--module-memory=512"]},
        "scheduler": {"extraArgs": patience},
        "monitoring": {"podMonitor": True, "alerts": True, "dashboard": True},
    }


def operator_resource(kind: str) -> Json:
    """Stands in for a definition of the Prometheus Operator, and accepts any content."""
    plural, group = f"{kind.lower()}s", "monitoring.coreos.com"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"plural": plural, "kind": kind},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


class ChartTest(unittest.TestCase):
    pod: Pod

    def test_install_upgrade_rollback_and_uninstall(self) -> None:
        self.image, _ = images.unpack(self)
        self.cluster = Cluster(self)
        self.install()
        self.raise_the_limit()
        self.turn_preemption_on()
        self.roll_back()
        self.uninstall()

    def replace_pod(self) -> None:
        self.assertNotEqual(template_in(self.cluster, NAMESPACE), self.pod.template)
        old, self.pod = self.pod, Pod(self.cluster, NAMESPACE, self.image)
        old.stop()

    def install(self) -> None:
        cluster = self.cluster
        cluster.create(operator_resource("PodMonitor"), operator_resource("PrometheusRule"))
        cluster.kubectl("wait", "crd", "--all", "--for=condition=Established", "--timeout=2m")
        cluster.helm("install", *RELEASE, CHART, "--create-namespace", values=values(limit=2))
        self.pod = Pod(cluster, NAMESPACE, self.image)
        monitoring = Monitoring(self.pod)

        restricted = "pod-security.kubernetes.io/enforce=restricted"
        cluster.kubectl("label", "namespace", NAMESPACE, restricted)
        pod = {"apiVersion": "v1", "kind": "Pod", **self.pod.template}
        pod["metadata"] = {"name": "muster", "namespace": NAMESPACE}
        cluster.kubectl("create", "--dry-run=server", "--filename=-", stdin=json.dumps(pod))
        self.assertFalse(cluster.allows(NAMESPACE, DELETE_PODS))

        cluster.add_node("n1", 4)
        cluster.add_gang("first", 2)
        cluster.starts("first", 2)
        cluster.add_gang("second", 2)
        cluster.waits("second", "QueueFull")
        monitoring.check()

    def raise_the_limit(self) -> None:
        self.cluster.helm("upgrade", *RELEASE, CHART, values=values(limit=8))
        self.assertEqual(template_in(self.cluster, NAMESPACE), self.pod.template)
        self.pod.update_volumes()
        self.cluster.starts("second", 2)

    def turn_preemption_on(self) -> None:
        cluster = self.cluster
        cluster.helm("upgrade", *RELEASE, CHART, values=values(limit=8, preemption=True))
        self.pod.await_right(DELETE_PODS)
        self.replace_pod()
        cluster.kubectl("create", "priorityclass", "high", "--value=100")
        cluster.kubectl("create", "priorityclass", "higher", "--value=200")
        cluster.add_gang("urgent", 4, priorityClassName="high")
        cluster.starts("urgent", 4)
        self.assertEqual(cluster.members("first") + cluster.members("second"), [])

    def roll_back(self) -> None:
        cluster = self.cluster
        cluster.helm("rollback", *RELEASE)
        eventually("it may not delete", lambda: not cluster.allows(NAMESPACE, DELETE_PODS))
        self.replace_pod()
        cluster.add_gang("pressing", 4, priorityClassName="higher")
        cluster.waits("pressing", "DoesNotFit")
        cluster.add_node("n2", 4)
        cluster.starts("pressing", 4)
        self.assertEqual(len(cluster.bound("urgent")), 4)

    def uninstall(self) -> None:
        running = self.cluster.bound("urgent")
        self.pod.stop()
        self.cluster.helm("uninstall", *RELEASE)
        self.assertEqual(self.cluster.leftovers(), ["lease.coordination.k8s.io/muster"])
        self.assertEqual(self.cluster.bound("urgent"), running)
