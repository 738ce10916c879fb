# A gang of 500 holds nothing while a member is missing, and binds completely once it is created.
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", pods: "250", nvidia.com/gpu: "250"}}
---
kind: Node
metadata: {name: gpu-2}
status: {allocatable: {cpu: "32", pods: "250", nvidia.com/gpu: "250"}}
---
kind: Job
metadata: {name: workers}
spec:
  parallelism: 499
  template:
    metadata:
      labels: {muster.sched/group: train}
      annotations: {muster.sched/min-count: "500"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 1m
  - assert: {group: train, held: 0, unschedulable: 499, why: 499 of 500 created}
---
kind: Pod
metadata:
  name: launcher
  labels: {muster.sched/group: train}
  annotations: {muster.sched/min-count: "500"}
spec:
  schedulerName: muster
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - settle
  - assert: {group: train, bound: 500}
