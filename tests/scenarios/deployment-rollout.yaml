# A Deployment of 2 with the default strategy rolls by adding one pod in a second ReplicaSet, and
# goes on only when that pod is ready. The ReplicaSets are written out, to stop there.
kind: Node
metadata: {name: n1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
kind: ReplicaSet
metadata: {name: serve-old}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app: serve, pod-template-hash: old}
      annotations: {muster.sched/min-count: "2"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - settle
  - fault: restart
---
kind: ReplicaSet
metadata: {name: serve-new}
spec:
  replicas: 1
  template:
    metadata:
      labels: {app: serve, pod-template-hash: new}
      annotations: {muster.sched/min-count: "2"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 1h
  - assert: {replicaSet: serve-new, bound: 1}
