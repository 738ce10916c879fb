# Muster restarts while it holds part of a planned gang. It plans again, and all of it is bound.
configure: {planning: true}
---
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: Node
metadata: {name: gpu-2}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 16
  template:
    metadata:
      annotations: {muster.sched/min-count: "16"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 10ms
  - assert: {job: train, bound: 0, held: {atLeast: 1}}
  - fault: restart
  - advance: 20s
  - assert: {job: train, bound: 16}
