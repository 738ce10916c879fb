# Would this job fit? It needs 8 GPUs, and the snapshot beside it has 6 free.
apiVersion: batch/v1
kind: Job
metadata:
  name: finetune
  namespace: ml
spec:
  parallelism: 4
  template:
    metadata:
      annotations:
        muster.sched/min-count: "4"
    spec:
      schedulerName: muster
      restartPolicy: Never
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists}
      containers:
        - name: main
          image: example.com/finetune
          resources:
            limits: {nvidia.com/gpu: "2"}
