# What gangs prevent. The default scheduler does not ask Muster, and gives each of two jobs half of
# what it needs, so neither can ever run.
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "2"}}
---
kind: Pod
metadata:
  name: red-0
  labels: {muster.sched/group: red}
  annotations: {muster.sched/min-count: "2"}
spec:
  schedulerName: default-scheduler
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
kind: Pod
metadata:
  name: blue-0
  labels: {muster.sched/group: blue}
  annotations: {muster.sched/min-count: "2"}
spec:
  schedulerName: default-scheduler
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
kind: Pod
metadata:
  name: red-1
  labels: {muster.sched/group: red}
  annotations: {muster.sched/min-count: "2"}
spec:
  schedulerName: default-scheduler
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
kind: Pod
metadata:
  name: blue-1
  labels: {muster.sched/group: blue}
  annotations: {muster.sched/min-count: "2"}
spec:
  schedulerName: default-scheduler
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 1h
  - assert: {group: red, bound: 1, waiting: 1}
  - assert: {group: blue, bound: 1, waiting: 1}
