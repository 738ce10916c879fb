# The JobSet needs 16 GPUs, and the cluster has one.
kind: Node
metadata: {name: n1}
status: {allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "1"}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
    - name: workers
      replicas: 1
      template:
        spec:
          parallelism: 2
          completions: 2
          template:
            metadata:
              annotations: {muster.sched/min-count: "2"}
            spec:
              schedulerName: muster
              containers: [{name: main, resources: {limits: {nvidia.com/gpu: "8"}}}]
---
steps:
  - settle
  - assert: {workload: train, waiting: 2, bound: 0}
