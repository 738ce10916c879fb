# Without planning, a gang of 5 learns that 3 slots are too few by holding them until its deadline.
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
  - assert: {job: train, bound: 0, held: 3, why: "3 of 5 placed; 2 do not fit"}
  # At the deadline it gives the slots back, and an autoscaler sees all five pods.
  - settle
  - assert: {job: train, bound: 0, held: 0, unschedulable: 5, reason: DoesNotFit}
---
kind: Node
metadata: {name: gpu-2}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "2"}}
---
steps:
  - settle
  - assert: {job: train, bound: 5, reason: Complete}
