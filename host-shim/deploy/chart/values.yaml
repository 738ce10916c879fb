image:
  repository: "" # Required. No image is published: `make image` builds one.
  tag: "" # The chart's appVersion, if empty.
imagePullSecrets: []

# Muster follows a change of the queues or the settings with no restart.
queues: []
#  - name: vision
#    namespaces: [vision, "vision-*"]
#    guaranteed: { nvidia.com/gpu: 64 }
#    limit: { nvidia.com/gpu: 128 }

# Lets Muster delete pods for jobs that outrank them, and gives it the right to delete any pod.
preemption: false

# Binds a gang without the scheduler, if the planner has made every check of the stock filters.
directBind: false

# The module's other settings, such as gangTimeoutMs, topology and scoring.
settings: {}

muster:
  # Requests a second to the API server. A member costs up to three: wake, binding and condition.
  qps: 2000
  burst: 4000
  metricsServer: true # Takes the nodes' load from metrics.k8s.io.
  publishLoad: false # Writes it on the nodes, and gives Muster the right to.
  extraArgs: [] # For `muster run`.
  extraVolumeMounts: []
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 2Gi } # The module may take 1 GiB, and a snapshot as much again.

scheduler:
  image:
    repository: registry.k8s.io/kube-scheduler
    tag: "" # The API server's version, if empty.
  qps: 2000
  burst: 4000
  percentageOfNodesToScore: 1 # But at least 100 nodes. More packs more tightly, and is slower.
  scoresEveryPod: false # Else Muster picks the node of a pod with no preferences, which is faster.
  extraArgs: []
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 4Gi }

replicas: 2
nodeSelector: { kubernetes.io/os: linux, kubernetes.io/arch: amd64 }
tolerations: []
affinity: {}
extraVolumes: []

monitoring:
  podMonitor: false # This and the next need the Prometheus Operator's resources.
  alerts: false
  labels: {} # On both, for a Prometheus that selects them by label.
  dashboard: false # A config map, for Grafana's sidecar to find by these labels.
  dashboardLabels: { grafana_dashboard: "1" }
