# One member's binding is refused after the others went through. The gang says that it is partial,
# and the pod is tried again until it is bound.
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "3"}}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 3
  template:
    metadata:
      annotations: {muster.sched/min-count: "3"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - fault: {request: binding, pod: train-2, status: 403, for: 30s}
  - advance: 20s
  - assert: {job: train, bound: 2, reason: Partial}
  - settle
  - assert: {job: train, bound: 3, reason: Complete}
