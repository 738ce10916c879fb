# By requests all three nodes are empty, but one is measured at 90 % CPU. A burst of pods avoids it,
# and does not pile onto one other node either, although no new measurement comes in.
kind: Node
metadata: {name: hot}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
kind: Node
metadata: {name: cool-1}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
kind: Node
metadata: {name: cool-2}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
steps:
  - load: {node: hot, cpu: 90}
  - load: {node: cool-1, cpu: 10}
  - load: {node: cool-2, cpu: 10}
---
kind: Deployment
metadata: {name: web}
spec:
  replicas: 12
  template:
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {cpu: 500m}}}]
---
steps:
  - settle
  - assert: {deployment: web, bound: 12}
  - assert: {node: hot, pods: 0}
  - assert: {node: cool-1, pods: {atLeast: 4, atMost: 8}}
