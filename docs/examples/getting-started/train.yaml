apiVersion: batch/v1
kind: Job
metadata: { name: train }
spec:
  parallelism: 2
  template:
    metadata:
      annotations: { muster.sched/min-count: "2", muster.sched/run-time: 6h }
    spec:
      schedulerName: muster
      restartPolicy: Never
      terminationGracePeriodSeconds: 0 # No kubelet is there to confirm a deletion.
      containers: [{ name: main, image: trainer, resources: { limits: { nvidia.com/gpu: 8 } } }]
