# Two gangs of 16 on 16 slots, whose pods arrive in turn, so that each could take half. One goes
# first, and the other starts when it is deleted.
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: Node
metadata: {name: gpu-2}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
# Each gang's first half comes before its second half.
kind: Job
metadata: {name: blue-head}
spec:
  parallelism: 8
  template:
    metadata:
      labels: {muster.sched/group: blue}
      annotations: {muster.sched/min-count: "16"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
kind: Job
metadata: {name: red-head}
spec:
  parallelism: 8
  template:
    metadata:
      labels: {muster.sched/group: red}
      annotations: {muster.sched/min-count: "16"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
kind: Job
metadata: {name: blue-tail}
spec:
  parallelism: 8
  template:
    metadata:
      labels: {muster.sched/group: blue}
      annotations: {muster.sched/min-count: "16"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
kind: Job
metadata: {name: red-tail}
spec:
  parallelism: 8
  template:
    metadata:
      labels: {muster.sched/group: red}
      annotations: {muster.sched/min-count: "16"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 5s
  - assert: {group: blue, bound: 16}
  - assert: {group: red, bound: 0, held: 0}
  - delete: {job: blue-head}
  - delete: {job: blue-tail}
  - advance: 15s
  - assert: {group: red, bound: 16}
