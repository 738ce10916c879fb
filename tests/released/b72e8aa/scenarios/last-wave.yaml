# A Job runs 6 pods, 4 at a time. Its last wave of 2 is below the minimum, and starts because the
# pods that succeeded count. When the Job is gone, Muster keeps nothing of it.
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "4"}}
---
kind: Job
metadata: {name: sweep}
spec:
  parallelism: 4
  completions: 6
  template:
    metadata:
      annotations: {muster.sched/min-count: "4"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - settle
  - assert: {job: sweep, bound: 4}
  - finish: {job: sweep}
  - settle
  - assert: {job: sweep, succeeded: 4, bound: 2, waiting: 0}
  - delete: {job: sweep}
  - advance: 10m
  - assert: {leftovers: 0}
