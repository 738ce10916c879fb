# For `promtool test rules`.
rule_files: [../../host-shim/deploy/chart/alerts.yaml]
tests:
  - name: A healthy pair, with a short change of leader, raises nothing
    interval: 1m
    input_series:
      - { series: 'muster_leading{instance="a"}', values: 1x9 0x50 }
      - { series: 'muster_leading{instance="b"}', values: 0x11 1x48 }
      - { series: 'muster_gangs{instance="b",reason="DoesNotFit"}', values: 3x60 }
      - { series: 'muster_gangs{instance="b",reason="NeverFits"}', values: 0x60 }
      - { series: 'muster_gangs{instance="a",reason="Partial"}', values: 1x60 }
      - { series: 'muster_watch_age_seconds{instance="a",resource="pods"}', values: 60x20 200 60x39 }
      - { series: 'muster_module_restarts_total{instance="a"}', values: 2x60 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: [] }

  - name: No replica leads
    interval: 1m
    input_series: [{ series: 'muster_leading{instance="a"}', values: 1 0x10 }]
    alert_rule_test:
      - { alertname: MusterHasNoLeader, eval_time: 5m, exp_alerts: [] }
      - &no-leader
        alertname: MusterHasNoLeader
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No pod of the scheduler muster is being placed.
              description: No replica leads, or none is scraped. Check Muster's pods and its lease.

  - name: No replica is scraped
    interval: 1m
    input_series: [{ series: 'muster_leading{instance="a"}', values: 1 stale }]
    alert_rule_test: [*no-leader]

  - name: A gang stays stuck through a change of leader
    interval: 1m
    input_series:
      - { series: 'muster_leading{instance="a"}', values: 1x9 0x10 }
      - { series: 'muster_leading{instance="b"}', values: 0x9 1x10 }
      - { series: 'muster_gangs{instance="a",reason="NeverFits"}', values: 2x20 }
      - { series: 'muster_gangs{instance="b",reason="NeverFits"}', values: 2x20 }
    alert_rule_test:
      - { alertname: MusterGangIsStuck, eval_time: 14m, exp_alerts: [] }
      - alertname: MusterGangIsStuck
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, reason: NeverFits }
            exp_annotations:
              summary: A gang holds resources that it cannot use, or will never start.
              description: "Gangs that show NeverFits: 2. `muster groups -A` names them."

  - name: A watch falls silent
    interval: 1m
    input_series:
      - { series: 'muster_watch_age_seconds{instance="a",resource="pods"}', values: 0+60x10 }
    alert_rule_test:
      - alertname: MusterWatchIsStale
        eval_time: 9m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a, resource: pods }
            exp_annotations:
              summary: Muster decides on old facts.
              description: The API server does not answer a for pods.

  - name: The module restarts once
    interval: 1m
    input_series: [{ series: 'muster_module_restarts_total{instance="a"}', values: 0x4 1x70 }]
    alert_rule_test:
      - alertname: MusterModuleRestarted
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: Muster's module trapped or overran.
              description: The memory cap of a is too low, or the module has a bug.
      - { alertname: MusterModuleRestarted, eval_time: 70m, exp_alerts: [] }
