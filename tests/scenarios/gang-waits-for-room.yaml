# A gang of 5 on 3 slots holds none of them, and starts once a node is added.
configure: {planning: true}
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
  # An autoscaler sees all five pods.
  - assert: {job: train, held: 0, unschedulable: 5, reason: NeverFits, why: 1 node is missing}
---
kind: Node
metadata: {name: gpu-2}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "2"}}
---
steps:
  - settle
  - assert: {job: train, bound: 5, reason: Complete}
