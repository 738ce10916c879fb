# A running gang of 2 grows to 4, and its count is raised in the same edit. There is room.
# The controller replaces the old pods only after the new ones are ready.
kind: Node
metadata: {name: n1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: StatefulSet
metadata: {name: serve}
spec:
  replicas: 2
  podManagementPolicy: Parallel
  template:
    metadata:
      annotations: {muster.sched/min-count: "2"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - settle
  - fault: restart
---
kind: StatefulSet
metadata: {name: serve}
spec:
  replicas: 4
  podManagementPolicy: Parallel
  template:
    metadata:
      annotations: {muster.sched/min-count: "4"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 1h
  - assert: {statefulSet: serve, bound: 4, reason: Complete}
