# A gang that can never fit has the higher priority and takes every slot. It keeps them only until
# its deadline, and then the small gang starts.
configure: {planning: false, gangTimeoutMs: 30000}
---
kind: PriorityClass
metadata: {name: urgent}
value: 1000
---
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "4"}}
---
kind: Job
metadata: {name: small}
spec:
  parallelism: 3
  template:
    metadata:
      annotations: {muster.sched/min-count: "3"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
kind: Job
metadata: {name: huge}
spec:
  parallelism: 6
  template:
    metadata:
      annotations: {muster.sched/min-count: "6"}
    spec:
      schedulerName: muster
      priorityClassName: urgent
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 20s
  - assert: {job: huge, held: 4}
  - assert: {job: small, bound: 0}
  - settle
  - assert: {job: small, bound: 3}
  - assert: {job: huge, bound: 0, reason: DoesNotFit}
  - assert: {gangsThatFit: 0}
