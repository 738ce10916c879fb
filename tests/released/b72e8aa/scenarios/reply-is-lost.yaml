# A binding whose outcome is unknown is never sent blindly again. Muster looks at the pod first,
# which here it must read, because its watch lags.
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
  - advance: 1ms # Muster has listed the pods, and the scheduler has not yet begun.
  - fault: {watch: pods, late: 50s, for: 1m}
  - fault: {request: binding, pod: train-0, lost: reply}
  - fault: {request: binding, pod: train-1, late: 40s}
  - fault: {request: binding, pod: train-2, lost: request}
  - settle
  # Only the request that never arrived was repeated.
  - assert: {bound: 3, bindings: 4}
