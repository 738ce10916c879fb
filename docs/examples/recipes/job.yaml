# The Job's pods are one gang.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    metadata:
      annotations: { muster.sched/min-count: "4" }
    spec:
      schedulerName: muster
      restartPolicy: Never
      containers: [{ name: main, image: trainer, resources: { limits: { nvidia.com/gpu: 1 } } }]
