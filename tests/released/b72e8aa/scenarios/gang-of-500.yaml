# A gang of 500 binds completely, with one binding and few status patches a pod.
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", pods: "250", nvidia.com/gpu: "250"}}
---
kind: Node
metadata: {name: gpu-2}
status: {allocatable: {cpu: "32", pods: "250", nvidia.com/gpu: "250"}}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 500
  template:
    metadata:
      annotations: {muster.sched/min-count: "500"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - settle
  - assert: {job: train, bound: 500, reason: Complete}
  - assert: {bindings: 500, patches: {atMost: 1000}}
