# One pod of a Job succeeds, and goes when its idle node is scaled away. Then another pod fails.
# The Job controller will never make a third pod, so the replacement must start alone.
kind: Node
metadata: {name: n1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
kind: Node
metadata: {name: n2}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
kind: Node
metadata: {name: n3}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 3
  completions: 3
  template:
    metadata:
      annotations: {muster.sched/min-count: "3"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - settle
  - finish: {pod: train-0}
  - settle
  - delete: {pod: train-0}
  - settle
  - fault: restart
  - settle
  - finish: {pod: train-1, failed: true}
  - advance: 1h
  - assert: {job: train, bound: 2, waiting: 0}
