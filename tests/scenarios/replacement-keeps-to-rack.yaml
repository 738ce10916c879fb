# One node of a running gang loses its label. The others still say which rack a replacement needs.
kind: Node
metadata: {name: n1, labels: {example.com/rack: a}}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
kind: Node
metadata: {name: n2, labels: {example.com/rack: a}}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "2"}}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 3
  template:
    metadata:
      annotations:
        muster.sched/min-count: "3"
        muster.sched/require-topology: example.com/rack
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
settle: true
---
kind: Node
metadata: {name: n1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
kind: Node
metadata: {name: n2, labels: {example.com/rack: a}}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
kind: Node
metadata: {name: n3, labels: {example.com/rack: b}}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
steps:
  - delete: {pod: train-2}
  - advance: 1m
  - assert: {node: n3, pods: 0}
