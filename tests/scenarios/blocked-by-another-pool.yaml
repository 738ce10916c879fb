# A gang that is stuck on one pool of nodes does not hold up a gang on another.
kind: Node
metadata: {name: h100-1, labels: {gpu: h100}}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: Node
metadata: {name: a100-1, labels: {gpu: a100}}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: Node
metadata: {name: a100-2, labels: {gpu: a100}}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: Job
metadata: {name: never}
spec:
  parallelism: 2
  template:
    metadata:
      annotations: {muster.sched/min-count: "2"}
    spec:
      schedulerName: muster
      nodeSelector: {gpu: h100}
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "8"}}}]
---
advance: 10s
---
kind: Job
metadata: {name: fits}
spec:
  parallelism: 2
  template:
    metadata:
      annotations: {muster.sched/min-count: "2"}
    spec:
      schedulerName: muster
      nodeSelector: {gpu: a100}
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "8"}}}]
---
steps:
  - advance: 1s
  - assert: {job: fits, bound: 2}
  - assert: {job: never, bound: 0}
