# The gang fits in one way only: four servers on cpu-1, and a worker on each GPU node. By load
# alone a server would go to a GPU node, and leave no room there for a worker.
configure: {planning: true}
---
kind: Node
metadata: {name: cpu-1}
status: {allocatable: {cpu: "16", memory: 128Gi}}
---
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "64", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: Node
metadata: {name: gpu-2}
status: {allocatable: {cpu: "64", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: Job
metadata: {name: servers}
spec:
  parallelism: 4
  template:
    metadata:
      labels: {muster.sched/group: train}
      annotations: {muster.sched/min-count: "6"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {cpu: "4"}}}]
---
kind: Job
metadata: {name: workers}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {muster.sched/group: train}
      annotations: {muster.sched/min-count: "6"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "8", cpu: "62"}}}]
---
steps:
  - advance: 1s
  - assert: {job: servers, boundTo: cpu-1}
  - assert: {job: workers, bound: 2}
