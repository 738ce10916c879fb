# Two bare pods that start together or not at all. In a Job's pod template, the label is optional.
apiVersion: v1
kind: Pod
metadata:
  name: pair-0
  labels: { muster.sched/group: pair }
  annotations: { muster.sched/min-count: "2" }
spec:
  schedulerName: muster
  containers: [{ name: main, image: trainer, resources: { limits: { nvidia.com/gpu: 1 } } }]
---
apiVersion: v1
kind: Pod
metadata:
  name: pair-1
  labels: { muster.sched/group: pair }
  annotations: { muster.sched/min-count: "2" }
spec:
  schedulerName: muster
  containers: [{ name: main, image: trainer, resources: { limits: { nvidia.com/gpu: 1 } } }]
