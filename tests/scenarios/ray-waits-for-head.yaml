# The KubeRay recipe with replicas 3 and minReplicas 2, so the count is 1 + 2. The head fits nowhere.
# A spare worker does not make up for it: no GPU goes to the cluster until the head has a node.
kind: Node
metadata: {name: n1}
status: {allocatable: {cpu: "8", memory: 128Gi, nvidia.com/gpu: "4"}}
---
kind: Pod
metadata:
  name: head
  labels: {ray.io/cluster: tune, ray.io/node-type: head}
  annotations: {muster.sched/min-count: "3"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {cpu: "16"}}}]}
---
kind: Pod
metadata:
  name: worker-0
  labels: {ray.io/cluster: tune, ray.io/node-type: worker}
  annotations: {muster.sched/min-count: "3"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1", cpu: "1"}}}]}
---
kind: Pod
metadata:
  name: worker-1
  labels: {ray.io/cluster: tune, ray.io/node-type: worker}
  annotations: {muster.sched/min-count: "3"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1", cpu: "1"}}}]}
---
kind: Pod
metadata:
  name: worker-2
  labels: {ray.io/cluster: tune, ray.io/node-type: worker}
  annotations: {muster.sched/min-count: "3"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1", cpu: "1"}}}]}
---
steps:
  - settle
  - assert: {bound: 0}
  - fault: restart
  - settle
  - assert: {bound: 0}
---
kind: Node
metadata: {name: n2}
status: {allocatable: {cpu: "16", memory: 128Gi}}
---
steps:
  - advance: 5m
  - assert: {bound: 4, reason: Complete}
