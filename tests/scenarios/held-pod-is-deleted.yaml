# Deleting a held pod frees its slot, although the scheduler never cancels a bind call.
configure: {planning: false}
---
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
kind: Pod
metadata:
  name: first
  labels: {muster.sched/group: pair}
  annotations: {muster.sched/min-count: "2"}
spec:
  schedulerName: muster
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
kind: Pod
metadata:
  name: second
  labels: {muster.sched/group: pair}
  annotations: {muster.sched/min-count: "2"}
spec:
  schedulerName: muster
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
kind: Pod
metadata: {name: single}
spec:
  schedulerName: muster
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 10s
  - assert: {pod: first, held: 1}
  - assert: {pod: single, why: Insufficient nvidia.com/gpu}
  - delete: {pod: first}
  - advance: 1s
  - assert: {pod: single, boundTo: gpu-1}
  - assert: {pod: second, bound: 0}
