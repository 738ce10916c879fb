# A Kueue group of three pods with no owner. One finishes well; later another fails and is replaced.
kind: Node
metadata: {name: n1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "3"}}
---
kind: Pod
metadata:
  name: p0
  labels: {kueue.x-k8s.io/pod-group-name: batch}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]}
---
kind: Pod
metadata:
  name: p1
  labels: {kueue.x-k8s.io/pod-group-name: batch}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]}
---
kind: Pod
metadata:
  name: p2
  labels: {kueue.x-k8s.io/pod-group-name: batch}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]}
---
steps:
  - settle
  - finish: {pod: p0}
  - advance: 1m
  - assert: {pod: p1, reason: Complete}
  - finish: {pod: p1, failed: true}
  - fault: restart
---
kind: Pod
metadata:
  name: p1-again
  labels: {kueue.x-k8s.io/pod-group-name: batch}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]}
---
steps:
  - advance: 1h
  - assert: {pod: p1-again, bound: 1}
