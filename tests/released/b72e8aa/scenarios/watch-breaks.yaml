# While its watch is down, Muster cannot count a new gang's members, and binds none of them. When
# the watch has expired it lists again, and the gang starts.
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "4"}}
---
steps:
  - advance: 1s
  - fault: {watch: pods, status: 410, for: 1m}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 4
  template:
    metadata:
      annotations: {muster.sched/min-count: "4"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 50s
  - assert: {job: train, bound: 0}
  - settle
  - assert: {job: train, bound: 4}
