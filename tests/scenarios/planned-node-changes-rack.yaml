# The node of a held member is moved to another rack. The plan is lost, and the gang lets go.
configure: {planning: true}
---
kind: Node
metadata: {name: n1, labels: {example.com/rack: a}}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "2"}}
---
kind: Node
metadata: {name: n2, labels: {example.com/rack: a}}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "2"}}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 4
  template:
    metadata:
      annotations:
        muster.sched/min-count: "4"
        muster.sched/require-topology: example.com/rack
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 5ms
  - assert: {job: train, bound: 0, held: 2}
---
kind: Node
metadata: {name: n1, labels: {example.com/rack: b}}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "2"}}
---
steps:
  - advance: 2ms
  - assert: {job: train, bound: 0, held: 0}
