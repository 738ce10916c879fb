apiVersion: v1
kind: ConfigMap
metadata:
  name: muster-scheduler
  namespace: {{ .Release.Namespace | quote }}
data:
  scheduler-config.yaml: |
    # A second, unmodified kube-scheduler, with `muster run --listen 127.0.0.1:8484` beside it.
    # Extenders apply to every profile, so do not add them to the cluster's default scheduler.
    # Leave its feature gate GenericWorkload off: Muster places the native pod groups.
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    leaderElection:
      resourceName: muster
    clientConnection:
      # Outside a pod, name a kubeconfig here: with --config, the --kubeconfig flag is ignored.
      kubeconfig: ""
      # It writes to each pod that must wait, and all scheduling waits for that write.
      qps: {{ int .Values.scheduler.qps }}
      burst: {{ int .Values.scheduler.burst }}
    # Stop at 100 nodes that fit. A member that must have its planned node is nominated for it.
    percentageOfNodesToScore: {{ int .Values.scheduler.percentageOfNodesToScore }}
    profiles:
      - schedulerName: muster
        plugins:
          # Preemption knows nothing of gangs, and would evict pods for a gang that then cannot start.
          # This turns it off for native pod groups too.
          multiPoint:
            disabled:
              - name: DefaultPreemption
        pluginConfig:
          # Pack GPUs, so that whole nodes stay free for large jobs. Muster places the other pods.
          - name: NodeResourcesFit
            args:
              scoringStrategy:
                type: MostAllocated
                resources:
                  - { name: nvidia.com/gpu, weight: 1 }
                  - { name: amd.com/gpu, weight: 1 }
    # Two entries, because they need different timeouts. Give neither `ignorable` nor
    # `managedResources`: either lets the scheduler bind a gang's member by itself.
    extenders:
      # These calls hold up all scheduling while they last.
      - urlPrefix: http://127.0.0.1:8484/extender
        # With `choose`, Muster picks the node of a pod that states no preference, and no plugin scores
        # it. Use `filter` if you change the scores above, or rely on where images are cached.
        filterVerb: {{ if .Values.scheduler.scoresEveryPod }}filter{{ else }}choose{{ end }}
        prioritizeVerb: prioritize
        weight: 1
        nodeCacheCapable: true
        httpTimeout: 2s
      # A bind call lasts as long as its pod is held. Keep this above twice the gang timeout: once for
      # the wait, and once for retrying the binding.
      - urlPrefix: http://127.0.0.1:8484/extender
        bindVerb: bind
        nodeCacheCapable: true
        httpTimeout: {{ max 35 (add 5 (div (int64 .Values.settings.gangTimeoutMs) 30000)) }}m
