"""From the release to this checkout and back, under gangs that run and gangs that wait.

`make test-upgrade` builds the release, with its own manifests, in build/b72e8aa.
"""

import unittest

import images
from cluster import CHART, DEPLOY, ROOT, Cluster, eventually, start
from pod import Pod

NAMESPACE = "muster-system"
RELEASE = ROOT / "build/b72e8aa"
OLD_DEPLOY = RELEASE / "host-shim/deploy"


class UpgradeTest(unittest.TestCase):
    def setUp(self) -> None:
        self.old = images.of_this_host(RELEASE / "build/dist/bin/muster")
        self.new, _ = images.unpack(self)
        self.cluster = cluster = Cluster(self)
        cluster.kubectl("apply", "--kustomize", OLD_DEPLOY)
        self.pods = [Pod(cluster, NAMESPACE, self.old) for _ in range(2)]

        cluster.add_node("n1", 4)
        cluster.add_gang("running", 2)
        cluster.starts("running", 2)
        self.running = cluster.bound("running")
        cluster.add_gang("incomplete", 2, range(1))
        cluster.waits("incomplete", "WaitingForMembers")
        # The release has no planner, so this gang holds the two GPUs that are free.
        cluster.add_gang("holding", 3)
        cluster.waits("holding", "DoesNotFit", "2 of 3 placed")

    def roll(self, image: images.Image) -> None:
        """As a Deployment does. The leader goes last, so that it runs beside the other version."""
        for old in sorted(self.pods, key=Pod.leads):
            self.pods.append(Pod(self.cluster, NAMESPACE, image))
            self.pods.remove(old)
            old.stop()
        eventually("a new pod leads", lambda: any(pod.leads() for pod in self.pods))
        self.assertEqual(self.cluster.bound("running"), self.running)

    def finish_the_releases_gangs(self) -> None:
        cluster = self.cluster
        cluster.waits("holding", "DoesNotFit", "has reserved room")
        cluster.add_node("n2", 3)
        cluster.starts("holding", 3)
        cluster.waits("incomplete", "WaitingForMembers")
        cluster.add_gang("incomplete", 2, range(1, 2))
        cluster.starts("incomplete", 2)

    def stop(self) -> None:
        for pod in self.pods:
            pod.stop()

    def test_with_kustomize_and_back(self) -> None:
        cluster = self.cluster
        cluster.kubectl("apply", "--kustomize", DEPLOY)
        self.roll(self.new)
        self.finish_the_releases_gangs()

        cluster.add_gang("reserving", 2)
        cluster.waits("reserving", "DoesNotFit", "has reserved room")
        cluster.add_gang("huge", 8)
        cluster.waits("huge", "NeverFits")
        cluster.kubectl("apply", "--kustomize", OLD_DEPLOY)
        self.roll(self.old)
        cluster.add_node("n3", 10)
        cluster.starts("reserving", 2)
        cluster.starts("huge", 8)

        self.stop()
        cluster.kubectl("delete", "--kustomize", OLD_DEPLOY, "--wait=false")
        self.check_uninstalled()

    def test_to_the_chart(self) -> None:
        cluster = self.cluster
        release = ("--namespace", NAMESPACE, "muster")
        values = {"image": {"repository": "registry.example.com/muster"}}
        cluster.helm(
            "install", *release, CHART, "--take-ownership", "--force-conflicts", values=values
        )
        self.roll(self.new)
        self.finish_the_releases_gangs()

        self.stop()
        cluster.helm("uninstall", *release)
        cluster.kubectl("delete", "namespace", NAMESPACE, "--wait=false")
        self.check_uninstalled()

    def check_uninstalled(self) -> None:
        manager = ROOT / ".tools/cluster/bin/kube-controller-manager"
        start(
            self,
            self.cluster.folder / "manager.log",
            *(manager, "--kubeconfig", self.cluster.env["KUBECONFIG"], "--controllers=namespace"),
            *("--leader-elect=false", "--secure-port=0"),
        )
        self.cluster.kubectl("wait", "--for=delete", "namespace", NAMESPACE, "--timeout=3m")
        self.assertEqual(self.cluster.leftovers(), [])
        self.assertEqual(self.cluster.bound("running"), self.running)
