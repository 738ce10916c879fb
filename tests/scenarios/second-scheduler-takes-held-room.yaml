# The default scheduler does not see what Muster holds, and binds a pod there. The gang is not
# bound on top of it, and starts once there is room again.
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "4"}}
---
kind: Node
metadata: {name: gpu-2}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "4"}}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 8
  template:
    metadata:
      annotations: {muster.sched/min-count: "8"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 11ms
  - assert: {job: train, bound: 0, held: {atLeast: 5}}
---
kind: Pod
metadata: {name: intruder}
spec:
  priority: 10
  schedulerName: default-scheduler
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "4"}}}]
---
steps:
  - advance: 30s
  - assert: {pod: intruder, bound: 1}
  - assert: {job: train, bound: 0}
---
kind: Node
metadata: {name: gpu-3}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "4"}}
---
steps:
  - settle
  - assert: {job: train, bound: 8}
