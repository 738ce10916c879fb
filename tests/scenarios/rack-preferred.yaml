# No rack holds the gang. It starts all the same, in as few racks as can be.
configure: {planning: true}
---
steps:
  - kind: Node
    metadata: {name: a1, labels: {example.com/rack: a}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: b1, labels: {example.com/rack: b}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: b2, labels: {example.com/rack: b}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: c1, labels: {example.com/rack: c}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: c2, labels: {example.com/rack: c}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: c3, labels: {example.com/rack: c}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 5
  template:
    metadata:
      annotations:
        muster.sched/min-count: "5"
        muster.sched/prefer-topology: example.com/rack
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "8"}}}]
---
steps:
  - advance: 1s
  - assert: {job: train, bound: 5, spans: {example.com/rack: 2}}
