# A one-GPU pod behind 50 gangs that never fit starts at once.
configure: {planning: true}
---
kind: Node
metadata: {name: gpu-1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "8"}}
---
steps:
  - &never
    kind: Job
    metadata: {name: never-1}
    spec:
      parallelism: 9
      template:
        metadata:
          annotations: {muster.sched/min-count: "9"}
        spec:
          schedulerName: muster
          containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
  - {<<: *never, metadata: {name: never-2}}
  - {<<: *never, metadata: {name: never-3}}
  - {<<: *never, metadata: {name: never-4}}
  - {<<: *never, metadata: {name: never-5}}
  - {<<: *never, metadata: {name: never-6}}
  - {<<: *never, metadata: {name: never-7}}
  - {<<: *never, metadata: {name: never-8}}
  - {<<: *never, metadata: {name: never-9}}
  - {<<: *never, metadata: {name: never-10}}
  - {<<: *never, metadata: {name: never-11}}
  - {<<: *never, metadata: {name: never-12}}
  - {<<: *never, metadata: {name: never-13}}
  - {<<: *never, metadata: {name: never-14}}
  - {<<: *never, metadata: {name: never-15}}
  - {<<: *never, metadata: {name: never-16}}
  - {<<: *never, metadata: {name: never-17}}
  - {<<: *never, metadata: {name: never-18}}
  - {<<: *never, metadata: {name: never-19}}
  - {<<: *never, metadata: {name: never-20}}
  - {<<: *never, metadata: {name: never-21}}
  - {<<: *never, metadata: {name: never-22}}
  - {<<: *never, metadata: {name: never-23}}
  - {<<: *never, metadata: {name: never-24}}
  - {<<: *never, metadata: {name: never-25}}
  - {<<: *never, metadata: {name: never-26}}
  - {<<: *never, metadata: {name: never-27}}
  - {<<: *never, metadata: {name: never-28}}
  - {<<: *never, metadata: {name: never-29}}
  - {<<: *never, metadata: {name: never-30}}
  - {<<: *never, metadata: {name: never-31}}
  - {<<: *never, metadata: {name: never-32}}
  - {<<: *never, metadata: {name: never-33}}
  - {<<: *never, metadata: {name: never-34}}
  - {<<: *never, metadata: {name: never-35}}
  - {<<: *never, metadata: {name: never-36}}
  - {<<: *never, metadata: {name: never-37}}
  - {<<: *never, metadata: {name: never-38}}
  - {<<: *never, metadata: {name: never-39}}
  - {<<: *never, metadata: {name: never-40}}
  - {<<: *never, metadata: {name: never-41}}
  - {<<: *never, metadata: {name: never-42}}
  - {<<: *never, metadata: {name: never-43}}
  - {<<: *never, metadata: {name: never-44}}
  - {<<: *never, metadata: {name: never-45}}
  - {<<: *never, metadata: {name: never-46}}
  - {<<: *never, metadata: {name: never-47}}
  - {<<: *never, metadata: {name: never-48}}
  - {<<: *never, metadata: {name: never-49}}
  - {<<: *never, metadata: {name: never-50}}
---
advance: 1m
---
kind: Pod
metadata: {name: notebook}
spec:
  schedulerName: muster
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]
---
steps:
  - advance: 10ms
  - assert: {pod: notebook, bound: 1}
  - assert: {held: 0, unschedulable: 450}
