# For the scheduler of kube-scheduler-wasm-extension. See docs/load.md.
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
leaderElection:
  resourceName: muster-extension-scheduler # Not the default scheduler's lease.
clientConnection:
  kubeconfig: "" # Outside a pod, name one here.
profiles:
  - schedulerName: muster
    plugins:
      multiPoint:
        enabled:
          - name: muster
            weight: 10
      score:
        disabled: # They spread pods by requests, against the scores by load.
          - name: NodeResourcesFit
          - name: NodeResourcesBalancedAllocation
    pluginConfig:
      - name: muster
        args:
          guestURL: file:///usr/local/share/muster/muster-plugin.wasm
          guestConfig: |
            {"plugin": "TargetLoadPacking", "targetUtilization": 40}
