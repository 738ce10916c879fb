# The head and the first three workers are one gang. Workers that are added later start alone.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: tune
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      metadata:
        annotations: { muster.sched/min-count: "4" }
      spec:
        schedulerName: muster
        containers: [{ name: ray-head, image: rayproject/ray }]
  workerGroupSpecs:
    - groupName: gpu
      replicas: 3
      minReplicas: 3
      maxReplicas: 8
      rayStartParams: {}
      template:
        metadata:
          annotations: { muster.sched/min-count: "4" }
        spec:
          schedulerName: muster
          containers:
            - name: ray-worker
              image: rayproject/ray
              resources: { limits: { nvidia.com/gpu: 1 } }
