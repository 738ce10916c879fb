"""Muster's role against those of the API server's own scheduler, with every feature gate on."""

import itertools
import unittest

from cluster import DEPLOY, Cluster, Json

Right = tuple[str, str, str]  # API group, resource and verb.

# The verbs that the stock scheduler has and ours does without, by resource. None stands for all.
NOT_NEEDED: dict[tuple[str, str], set[str] | None] = {
    # Its preemption is off.
    ("", "pods"): {"delete"},
    # It elects by its own lease, for which it has a role in its namespace.
    ("coordination.k8s.io", "leases"): None,
    ("coordination.k8s.io", "leasecandidates"): None,
    # GenericWorkload is off in it.
    ("scheduling.k8s.io", "podgroups"): {"get"},
    ("scheduling.k8s.io", "podgroups/status"): None,
    ("scheduling.k8s.io", "compositepodgroups"): None,
    ("scheduling.k8s.io", "compositepodgroups/status"): None,
    ("scheduling.k8s.io", "workloads"): {"get"},
    # The scheduler's code makes no such request.
    ("", "bindings"): None,
    ("", "events"): {"update"},
    ("", "pods/status"): {"update"},
    ("events.k8s.io", "events"): {"update"},
    ("extensions", "replicasets"): None,
    ("resource.k8s.io", "resourceclaims/status"): {"get", "list", "watch"},
}


def rights_of(role: Json) -> set[Right]:
    return {
        right
        for rule in role["rules"]
        for right in itertools.product(rule["apiGroups"], rule["resources"], rule["verbs"])
    }


def is_needed(right: Right) -> bool:
    spared = NOT_NEEDED.get(right[:2], set())
    return spared is not None and right[2] not in spared


class RoleTest(unittest.TestCase):
    maxDiff = None

    def test_it_has_what_the_stock_scheduler_needs(self) -> None:
        # An emulated 1.35 does not start with the last two, which the scheduler does not read.
        gates = "AllAlpha=true,AllBeta=true,EventedPLEG=false,MutatingAdmissionPolicy=false"
        cluster = Cluster(self, f"--feature-gates={gates}", "--runtime-config=api/all=true")
        cluster.kubectl("apply", "--kustomize", DEPLOY)
        names = ("muster", "system:kube-scheduler", "system:volume-scheduler")
        ours, stock, volumes = map(rights_of, cluster.get("clusterroles", *names)["items"])
        self.assertIn(("resource.k8s.io", "devicetaintrules", "watch"), stock, "the gates are off")
        self.assertEqual(sorted(filter(is_needed, (stock | volumes) - ours)), [])
