# Node selectors, required node affinity, taints, cordons and a forced choice.
kind: Node
metadata: {name: east, labels: {zone: east, generation: "3"}}
status: {allocatable: {cpu: "4"}}
---
kind: Node
metadata: {name: west, labels: {zone: west, generation: "5"}}
status: {allocatable: {cpu: "4"}}
---
kind: Node
metadata: {name: reserved, labels: {zone: north}}
spec: {taints: [{key: team, value: ml, effect: NoSchedule}]}
status: {allocatable: {cpu: "4"}}
---
kind: Node
metadata: {name: cordoned, labels: {zone: north}}
spec: {unschedulable: true}
status: {allocatable: {cpu: "4"}}
---
kind: Pod
metadata: {name: by-selector}
spec:
  schedulerName: muster
  nodeSelector: {zone: east}
  containers: [{name: main}]
---
kind: Pod
metadata: {name: by-affinity}
spec:
  schedulerName: muster
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: generation, operator: Gt, values: ["4"]}]
  containers: [{name: main}]
---
kind: Pod
metadata: {name: tolerant}
spec:
  schedulerName: muster
  nodeSelector: {zone: north}
  tolerations: [{key: team, operator: Exists}]
  containers: [{name: main}]
---
kind: Pod
metadata: {name: intolerant}
spec:
  schedulerName: muster
  nodeSelector: {zone: north}
  containers: [{name: main}]
---
kind: Pod
metadata: {name: forced}
spec:
  schedulerName: muster
  containers: [{name: main}]
---
steps:
  - force: {pod: forced, node: west}
  - settle
  - assert: {pod: by-selector, boundTo: east}
  - assert: {pod: by-affinity, boundTo: west}
  - assert: {pod: tolerant, boundTo: reserved}
  - assert: {pod: forced, boundTo: west}
  - assert:
      pod: intolerant
      why: >-
        0/4 nodes are available: 1 node(s) had untolerated taint {team: ml}, 1 node(s) were
        unschedulable, 2 node(s) didn't match Pod's node affinity/selector.
