# Muster restarts while it holds a gang. It learns everything again, and the whole gang is bound.
configure: {planning: false}
---
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "3"}}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 5
  template:
    metadata:
      annotations: {muster.sched/min-count: "5"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 10s
  - assert: {job: train, held: 3}
  - fault: restart
  - advance: 10s
  - assert: {job: train, bound: 0, held: 3}
---
kind: Node
metadata: {name: gpu-2}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "2"}}
---
steps:
  - settle
  - assert: {job: train, bound: 5}
