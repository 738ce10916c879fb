"""Kubernetes' own PodGroups, which need the 1.37 of `make test-kubernetes`."""

import unittest

import images
from cluster import CHART, Cluster, Json, eventually, member
from pod import Pod

NAMESPACE = "muster-system"
API = "scheduling.k8s.io/v1beta1"


def pod_group(name: str, policy: Json) -> Json:
    metadata, spec = {"name": name}, {"schedulingPolicy": policy}
    return {"apiVersion": API, "kind": "PodGroup", "metadata": metadata, "spec": spec}


def members(name: str, ranks: range) -> list[Json]:
    return [member(name, rank, schedulingGroup={"podGroupName": name}) for rank in ranks]


class PodGroupsTest(unittest.TestCase):
    def setUp(self) -> None:
        flags = ("--feature-gates=GenericWorkload=true", f"--runtime-config={API}=true")
        self.cluster = cluster = Cluster(self, *flags)
        release = ("--namespace", NAMESPACE, "--create-namespace", "muster")
        cluster.helm("install", *release, CHART, "--set=image.repository=muster")
        Pod(cluster, NAMESPACE, images.unpack(self)[0])
        cluster.add_node("n1", 4)

    def test_a_gang_waits_for_its_group_its_members_and_room(self) -> None:
        cluster = self.cluster
        cluster.create(*members("first", range(2)))
        cluster.waits("first", "UnknownMinimum")
        cluster.create(pod_group("first", {"gang": {"minCount": 3}}))
        cluster.waits("first", "WaitingForMembers")
        cluster.create(*members("first", range(2, 3)))
        cluster.starts("first", 3)

        cluster.create(pod_group("second", {"gang": {"minCount": 2}}), *members("second", range(2)))
        cluster.waits("second", "DoesNotFit")
        cluster.kubectl("delete", "pods", "--selector=app=first")
        cluster.starts("second", 2)

    def test_a_lowered_minimum_counts_and_a_basic_policy_is_no_gang(self) -> None:
        cluster = self.cluster
        cluster.create(pod_group("gang", {"gang": {"minCount": 3}}), *members("gang", range(2)))
        cluster.waits("gang", "WaitingForMembers")
        patch = '{"spec": {"schedulingPolicy": {"gang": {"minCount": 2}}}}'
        cluster.kubectl("patch", "podgroup/gang", "--type=merge", "--patch", patch)
        cluster.starts("gang", 2)

        cluster.create(pod_group("loose", {"basic": {}}), *members("loose", range(3)))
        eventually("two of them are bound", lambda: len(cluster.bound("loose")) == 2)
