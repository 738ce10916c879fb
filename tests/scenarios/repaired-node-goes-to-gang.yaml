# A node of a running gang is drained and comes back. The slot goes to the member that makes the
# gang whole again, although other pods have waited longer.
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
  - settle
---
kind: Deployment
metadata: {name: filler}
spec:
  replicas: 2
  template:
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - settle
---
kind: Node
metadata: {name: n2}
spec: {unschedulable: true}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
steps:
  - delete: {pod: train-1}
  - advance: 1m
---
kind: Node
metadata: {name: n2}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
steps:
  - advance: 5s
  - assert: {job: train, bound: 2}
  - assert: {deployment: filler, bound: 0}
