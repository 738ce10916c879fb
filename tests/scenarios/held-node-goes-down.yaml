# Two of three members are held. One of their nodes stops answering and gets the usual taints.
# Thirty seconds later a third slot appears. Only two healthy GPUs exist, so nothing may be bound.
configure: {planning: false}
---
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
  parallelism: 3
  template:
    metadata:
      annotations: {muster.sched/min-count: "3"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 10s
  - assert: {job: train, held: 2}
---
kind: Node
metadata: {name: n1}
spec:
  taints:
    - {key: node.kubernetes.io/unreachable, effect: NoSchedule}
    - {key: node.kubernetes.io/unreachable, effect: NoExecute}
status: {conditions: [{type: Ready, status: Unknown}], allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
steps:
  - advance: 30s
---
kind: Node
metadata: {name: n3}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
steps:
  - advance: 30s
  - assert: {job: train, bound: 0}
