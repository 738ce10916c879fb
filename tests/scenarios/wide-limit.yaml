# A small pod with a CPU limit as large as a node scores 0 everywhere by the formula.
# The cooler node still wins.
kind: Node
metadata: {name: hot}
status: {allocatable: {cpu: "8", memory: 128Gi}}
---
kind: Node
metadata: {name: idle}
status: {allocatable: {cpu: "8", memory: 128Gi}}
---
steps:
  - load: {node: hot, cpu: 95, memory: 20}
  - load: {node: idle, cpu: 2, memory: 20}
---
kind: Pod
metadata: {name: web}
spec:
  schedulerName: muster
  containers: [{name: main, resources: {requests: {cpu: 100m}, limits: {cpu: "8"}}}]
---
steps:
  - advance: 5s
  - assert: {pod: web, boundTo: idle}
