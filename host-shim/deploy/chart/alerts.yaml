# Prometheus' rule file. The chart wraps it in a PrometheusRule.
groups:
  - name: muster
    rules:
      - alert: MusterHasNoLeader
        expr: (sum(muster_leading) or vector(0)) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No pod of the scheduler muster is being placed.
          description: No replica leads, or none is scraped. Check Muster's pods and its lease.
      # Only the leader's count is complete. Summing keeps the alert through a change of leader.
      - alert: MusterGangIsStuck
        expr: |
          sum by (reason) (
            muster_gangs{reason=~"Partial|InvalidGroup|UnknownMinimum|NeverFits|AboveLimit|UnknownQueue"}
            and on (instance) muster_leading == 1
          ) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A gang holds resources that it cannot use, or will never start.
          description: "Gangs that show {{ $labels.reason }}: {{ $value }}. `muster groups -A` names them."
      - alert: MusterWatchIsStale
        expr: muster_watch_age_seconds > 150
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Muster decides on old facts.
          description: The API server does not answer {{ $labels.instance }} for {{ $labels.resource }}.
      - alert: MusterModuleRestarted
        expr: increase(muster_module_restarts_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: Muster's module trapped or overran.
          description: The memory cap of {{ $labels.instance }} is too low, or the module has a bug.
