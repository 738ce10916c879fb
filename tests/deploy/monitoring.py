"""Holds the chart's monitoring against a real Prometheus that scrapes a running pod."""

import json
import re
from collections.abc import Iterator

from cluster import GPU, PROMETHEUS, Json, eventually, run, scratch, start
from pod import Pod

VARIABLES = {"$queue": ".*", "$resource": GPU, "$__rate_interval": "1m"}


def dashboard_queries(dashboard: Json) -> Iterator[str]:
    for panel in dashboard["panels"]:
        for target in panel["targets"]:
            yield re.sub(r"\$\w+", lambda variable: VARIABLES[variable[0]], target["expr"])


class Monitoring:
    def __init__(self, pod: Pod) -> None:
        """Configures Prometheus from the PodMonitor and the rules, as its operator does."""
        self.test = pod.cluster.test
        names = ("podmonitor/muster", "prometheusrule/muster", "configmap/muster-dashboard")
        monitor, rules, dashboard = pod.cluster.get(*names, "--namespace", pod.namespace)["items"]
        self.rules = rules["spec"]
        self.dashboard = json.loads(dashboard["data"]["muster.json"])
        self.test.assertEqual(
            monitor["spec"]["selector"]["matchLabels"], pod.template["metadata"]["labels"]
        )
        (endpoint,) = monitor["spec"]["podMetricsEndpoints"]
        job = {
            "job_name": "muster",
            "metrics_path": endpoint["path"],
            "static_configs": [{"targets": [pod.address_of(endpoint["port"])]}],
        }
        folder = scratch(self.test)
        (folder / "rules").write_text(json.dumps(self.rules))
        (folder / "config").write_text(
            json.dumps(
                {
                    "global": {"scrape_interval": "1s"},
                    "rule_files": ["rules"],
                    "scrape_configs": [job],
                }
            )
        )
        self.address = f"{pod.ip}:9090"
        start(
            self.test,
            pod.folder / "prometheus.log",
            PROMETHEUS / "prometheus",
            f"--config.file={folder}/config",
            f"--storage.tsdb.path={folder}/data",
            f"--web.listen-address={self.address}",
            "--log.level=warn",
        )

    def await_series(self, query: str) -> None:
        curl = ("curl", "--fail", "--noproxy", "*", "--retry", "9", "--retry-all-errors")
        request = (f"{self.address}/api/v1/query", "--data-urlencode", f"query={query}")
        eventually(
            f"{query} has a result", lambda: json.loads(run(*curl, *request))["data"]["result"]
        )

    def check(self) -> None:
        """Every panel has data, and Muster serves every metric of a panel or an alert."""
        queries = list(dashboard_queries(self.dashboard))
        alerts = [rule["expr"] for group in self.rules["groups"] for rule in group["rules"]]
        metrics = set(re.findall(r"\b(?:muster|scheduler)_\w+", " ".join(queries + alerts)))
        self.test.assertIn("muster_module_restarts_total", metrics)
        for query in [*metrics, *queries]:
            self.await_series(query)
