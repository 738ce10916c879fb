# The pods of all its Jobs are one gang: a driver, and two Jobs of two workers.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: pretrain
spec:
  replicatedJobs:
    - name: driver
      replicas: 1
      template:
        spec:
          completions: 1
          parallelism: 1
          template:
            metadata:
              annotations: { muster.sched/min-count: "5" }
            spec:
              schedulerName: muster
              restartPolicy: Never
              containers: [{ name: main, image: driver }]
    - name: workers
      replicas: 2
      template:
        spec:
          completions: 2
          parallelism: 2
          template:
            metadata:
              annotations: { muster.sched/min-count: "5" }
            spec:
              schedulerName: muster
              restartPolicy: Never
              containers:
                - { name: main, image: trainer, resources: { limits: { nvidia.com/gpu: 1 } } }
