"""What the chart renders, and that the kustomize files are the same. It needs no cluster."""

import json
import shutil
import unittest
from pathlib import Path

from cluster import CHART, DEPLOY, HELM, KUBECTL, ROOT, Json, run, scratch


def render(values: Json, version: str = "1.34.3", namespace: str = "muster-system") -> str:
    command = ("template", "muster", CHART, "--kube-version", version, "--namespace", namespace)
    named = {"image": {"repository": "muster"}} | values
    return run(HELM, *command, "--values=-", stdin=json.dumps(named))


def kustomize(folder: Path, kustomization: Json) -> str:
    (folder / "kustomization.yaml").write_text(json.dumps(kustomization))
    return run(KUBECTL, "kustomize", folder)


class ManifestsTest(unittest.TestCase):
    maxDiff = None

    def test_make_manifests_would_change_nothing(self) -> None:
        copy = shutil.copytree(DEPLOY, scratch(self) / "deploy")
        run(ROOT / "scripts/manifests.sh", copy)
        run("diff", "--recursive", "--unified", DEPLOY, copy)

    def test_the_preemption_component_does_what_the_value_does(self) -> None:
        folder = scratch(self)
        shutil.copytree(DEPLOY / "preemption", folder / "preemption")
        (folder / "off.yaml").write_text(render({}))
        (folder / "on.yaml").write_text(render({"preemption": True}))
        self.assertEqual(
            kustomize(folder, {"resources": ["off.yaml"], "components": ["preemption"]}),
            kustomize(folder, {"resources": ["on.yaml"]}),
        )

    def test_kustomize_has_every_object_of_the_chart(self) -> None:
        def kinds(text: str) -> list[str]:
            return sorted(line for line in text.splitlines() if line.startswith("kind: "))

        self.assertEqual(
            kinds(run(KUBECTL, "kustomize", DEPLOY)), kinds(render({}) + "\nkind: Namespace")
        )

    def test_the_scheduler_has_the_servers_version(self) -> None:
        self.assertIn('kube-scheduler:v1.36.2"', render({}, version="v1.36.2-eks-4f2d"))
        with self.assertRaisesRegex(AssertionError, "requires kubeVersion: >=1.34"):
            render({}, version="1.33.4")

    def test_direct_binding_is_off_unless_asked_for(self) -> None:
        self.assertNotIn("--direct-bind", render({}))
        self.assertIn("- --direct-bind\n", render({"directBind": True}))

    def test_the_scheduler_can_be_made_to_score_every_pod(self) -> None:
        self.assertIn("filterVerb: choose\n", render({}))
        self.assertIn("filterVerb: filter\n", render({"scheduler": {"scoresEveryPod": True}}))

    def test_a_bind_call_may_outlast_two_gang_timeouts(self) -> None:
        self.assertIn("httpTimeout: 125m", render({"settings": {"gangTimeoutMs": 3_600_000}}))

    def test_a_new_configuration_of_the_scheduler_replaces_the_pods(self) -> None:
        def deployment(values: Json) -> str:
            return next(part for part in render(values).split("---") if "kind: Deployment" in part)

        self.assertNotEqual(deployment({}), deployment({"scheduler": {"qps": 50}}))

    def test_bad_values_are_refused_by_name(self) -> None:
        cases: list[tuple[Json, str]] = [
            ({"image": {"repository": ""}}, "set image.repository"),
            ({"premption": True}, "'premption' not allowed"),
            ({"preemption": "yes"}, "/preemption"),
            ({"queues": [{"name": "a", "guarantee": {}}]}, "'guarantee' not allowed"),
            ({"queues": [{"limit": {"cpu": 1}}]}, "missing property 'name'"),
            ({"settings": {"preemption": True}}, "'preemption' not allowed"),
            ({"settings": {"gangTimeoutMs": "2m"}}, "/settings/gangTimeoutMs"),
            ({"muster": {"qps": 0}}, "/muster/qps"),
            ({"muster": {"extraArgs": ["--preemption"]}}, "set the value preemption"),
            ({"muster": {"extraArgs": ["--gang-timeout=1h"]}}, "settings.gangTimeoutMs"),
            ({"muster": {"extraArgs": ["--load-watcher=x"]}}, "muster.metricsServer=false"),
            (
                {"scheduler": {"extraArgs": ["--feature-gates=A=true,GenericWorkload=true"]}},
                "GenericWorkload must stay off",
            ),
            ({"scheduler": {"extraArgs": ["--feature-gates=AllBeta=true"]}}, "must stay off"),
        ]
        for values, error in cases:
            with self.subTest(values), self.assertRaisesRegex(AssertionError, error):
                render(values)
