# With the default podManagementPolicy the second pod is made only once the first is ready, so this
# gang never starts.
kind: Node
metadata: {name: n1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: Node
metadata: {name: n2}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: StatefulSet
metadata: {name: serve}
spec:
  replicas: 2
  template:
    metadata:
      annotations: {muster.sched/min-count: "2"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "8"}}}]
---
steps:
  - settle
  - assert: {statefulSet: serve, pods: 1, bound: 0, why: with OrderedReady}
