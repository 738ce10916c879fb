# A node goes down between the plan and the bindings. The gang lets go of the other node at once,
# and starts when a third one comes.
configure: {planning: true}
---
kind: Node
metadata: {name: n1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "4"}}
---
kind: Node
metadata: {name: n2}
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
  - advance: 12ms
  - assert: {job: train, bound: 0, held: {atLeast: 5}}
---
kind: Node
metadata: {name: n1}
spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}]}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "4"}}
---
steps:
  - advance: 100ms
  - assert: {job: train, bound: 0, held: 0}
  - settle
  - assert: {job: train, unschedulable: 8, reason: NeverFits}
---
kind: Node
metadata: {name: n3}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "4"}}
---
steps:
  - settle
  - assert: {job: train, bound: 8}
  - assert: {node: n1, pods: 0}
