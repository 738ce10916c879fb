# Each replica, a leader and two workers, is a gang of its own.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: serve
spec:
  replicas: 2
  leaderWorkerTemplate:
    size: 3
    leaderTemplate:
      metadata:
        annotations: { muster.sched/min-count: "3" }
      spec:
        schedulerName: muster
        containers: [{ name: main, image: leader, resources: { limits: { nvidia.com/gpu: 1 } } }]
    workerTemplate:
      metadata:
        annotations: { muster.sched/min-count: "3" }
      spec:
        schedulerName: muster
        containers: [{ name: main, image: worker, resources: { limits: { nvidia.com/gpu: 1 } } }]
