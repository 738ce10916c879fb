# Two bindings are under way when one node is cordoned and the other is filled. Both fail, and
# neither is tried there again.
kind: Node
metadata: {name: n1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
kind: Node
metadata: {name: n2}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 2
  template:
    metadata:
      annotations: {muster.sched/min-count: "2"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - fault: {request: binding, status: 500, late: 2s, times: 2}
  - advance: 1s
---
kind: Node
metadata: {name: n1}
spec: {unschedulable: true}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
kind: Pod
metadata: {name: intruder}
spec:
  schedulerName: default-scheduler
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 1m
  - assert: {job: train, bound: 0}
  - assert: {bindings: 2}
