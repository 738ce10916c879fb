# A gang takes the smallest rack that holds it. The next finds five nodes free, but not four in one
# rack, and waits without holding any.
configure: {planning: true}
---
steps:
  - kind: Node
    metadata: {name: a1, labels: {example.com/rack: a}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: a2, labels: {example.com/rack: a}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: b1, labels: {example.com/rack: b}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: b2, labels: {example.com/rack: b}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: b3, labels: {example.com/rack: b}}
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
  - kind: Node
    metadata: {name: c4, labels: {example.com/rack: c}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
---
kind: Job
metadata: {name: small}
spec:
  parallelism: 3
  template:
    metadata:
      annotations:
        muster.sched/min-count: "3"
        muster.sched/require-topology: example.com/rack
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "8"}}}]
---
steps:
  - settle
  - assert: {job: small, bound: 3, spans: {example.com/rack: 1}}
  - assert: {node: b1, pods: 1}
---
kind: Pod
metadata: {name: notebook}
spec:
  nodeName: c1
  schedulerName: muster
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
kind: Job
metadata: {name: large}
spec:
  parallelism: 4
  template:
    metadata:
      annotations:
        muster.sched/min-count: "4"
        muster.sched/require-topology: example.com/rack
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "8"}}}]
---
steps:
  - settle
  - assert:
      job: large
      held: 0
      reason: DoesNotFit
      why: needs 4 nodes with 8 nvidia.com/gpu free in one rack; the best, c, has 3
  - delete: {pod: notebook}
  - advance: 1s
  - assert: {job: large, bound: 4, spans: {example.com/rack: 1}}
