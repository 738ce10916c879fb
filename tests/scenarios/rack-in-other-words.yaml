# Kueue's annotation and a PodGroup's constraint require a rack as Muster's own annotation does.
# Six nodes would hold both gangs, but only one rack has three.
configure: {planning: true}
---
steps:
  - kind: Node
    metadata: {name: a1, labels: {example.com/rack: a}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: b1, labels: {example.com/rack: b}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: b2, labels: {example.com/rack: b}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: c1, labels: {example.com/rack: c}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: c2, labels: {example.com/rack: c}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
  - kind: Node
    metadata: {name: c3, labels: {example.com/rack: c}}
    status: {allocatable: {nvidia.com/gpu: "8"}}
---
kind: Job
metadata: {name: kueue}
spec:
  parallelism: 3
  template:
    metadata:
      annotations:
        muster.sched/min-count: "3"
        kueue.x-k8s.io/podset-required-topology: example.com/rack
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "8"}}}]
---
settle: true
---
apiVersion: scheduling.k8s.io/v1alpha2
kind: PodGroup
metadata: {name: native}
spec:
  schedulingPolicy: {gang: {minCount: 3}}
  schedulingConstraints: {topology: [{key: example.com/rack}]}
---
kind: Job
metadata: {name: native}
spec:
  parallelism: 3
  template:
    spec:
      schedulerName: muster
      schedulingGroup: {podGroupName: native}
      containers: [{name: main, resources: {limits: {nvidia.com/gpu: "8"}}}]
---
steps:
  - settle
  - assert: {job: kueue, bound: 3, spans: {example.com/rack: 1}}
  - assert: {job: native, bound: 0, held: 0, why: in one rack}
  - delete: {job: kueue}
  - settle
  - assert: {job: native, bound: 3, spans: {example.com/rack: 1}}
