# A LeaderWorkerSet replaces a leader, whose old worker still runs. The new one waits for its own.
kind: Node
metadata: {name: n1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "4"}}
---
kind: Pod
metadata:
  name: serve-0
  labels:
    leaderworkerset.sigs.k8s.io/name: serve
    leaderworkerset.sigs.k8s.io/group-key: key
    leaderworkerset.sigs.k8s.io/worker-index: "0"
    leaderworkerset.sigs.k8s.io/template-revision-hash: old
  annotations: {muster.sched/min-count: "2"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]}
---
kind: Pod
metadata:
  name: serve-0-1
  labels:
    leaderworkerset.sigs.k8s.io/name: serve
    leaderworkerset.sigs.k8s.io/group-key: key
    leaderworkerset.sigs.k8s.io/worker-index: "1"
    leaderworkerset.sigs.k8s.io/template-revision-hash: old
  annotations: {muster.sched/min-count: "2"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]}
---
steps:
  - settle
  - delete: {pod: serve-0}
---
kind: Pod
metadata:
  name: serve-0
  labels:
    leaderworkerset.sigs.k8s.io/name: serve
    leaderworkerset.sigs.k8s.io/group-key: key
    leaderworkerset.sigs.k8s.io/worker-index: "0"
    leaderworkerset.sigs.k8s.io/template-revision-hash: new
  annotations: {muster.sched/min-count: "2"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]}
---
steps:
  - settle
  - assert: {pod: serve-0, bound: 0, why: "1 of 2 created"}
  - fault: restart
  - settle
  - assert: {pod: serve-0, bound: 0, why: "1 of 2 created"}
  - delete: {pod: serve-0-1}
---
kind: Pod
metadata:
  name: serve-0-1
  labels:
    leaderworkerset.sigs.k8s.io/name: serve
    leaderworkerset.sigs.k8s.io/group-key: key
    leaderworkerset.sigs.k8s.io/worker-index: "1"
    leaderworkerset.sigs.k8s.io/template-revision-hash: new
  annotations: {muster.sched/min-count: "2"}
spec: {schedulerName: muster, containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]}
---
steps:
  - settle
  - assert: {bound: 2, reason: Complete}
