# The master and the workers are one gang.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: finetune
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        metadata:
          annotations: { muster.sched/min-count: "4" }
        spec:
          schedulerName: muster
          containers:
            - { name: pytorch, image: trainer, resources: { limits: { nvidia.com/gpu: 1 } } }
    Worker:
      replicas: 3
      template:
        metadata:
          annotations: { muster.sched/min-count: "4" }
        spec:
          schedulerName: muster
          containers:
            - { name: pytorch, image: trainer, resources: { limits: { nvidia.com/gpu: 1 } } }
