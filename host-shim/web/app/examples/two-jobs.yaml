# An example of the page. `muster simulate` runs it too.
steps:
  - configure: { qps: 4, burst: 4 }
  - note: Three nodes have two GPUs each, and two have none. One of those two is already busy.
  - &gpu-node
    kind: Node
    metadata: { name: gpu-1 }
    status: { capacity: { cpu: "16", memory: 64Gi, nvidia.com/gpu: "2" } }
  - { <<: *gpu-node, metadata: { name: gpu-2 } }
  - { <<: *gpu-node, metadata: { name: gpu-3 } }
  - &cpu-node
    kind: Node
    metadata: { name: cpu-1, labels: { pool: cpu } }
    status: { capacity: { cpu: "16", memory: 32Gi } }
  - { <<: *cpu-node, metadata: { name: cpu-2, labels: { pool: cpu } } }
  - load: { node: cpu-1, cpu: 72 }
  - load: { node: cpu-2, cpu: 8 }
  - load: { node: gpu-1, cpu: 12 }
  - load: { node: gpu-2, cpu: 5 }
  - load: { node: gpu-3, cpu: 3 }
  - advance: 3s

  - note: >-
      Six web servers arrive. By requests both CPU nodes are empty, but the scores go by measured
      load, and keep them off the busy one.
  - kind: Deployment
    metadata: { namespace: shop, name: web }
    spec:
      replicas: 6
      template:
        metadata:
          { labels: { muster.sched/group: web }, annotations: { muster.sched/min-count: "2" } }
        spec:
          schedulerName: muster
          nodeSelector: { pool: cpu }
          containers: [{ name: main, resources: { limits: { cpu: 750m, memory: 2Gi } } }]
  - advance: 6s

  - note: >-
      Two jobs need four GPUs each, and have three pods so far. Placed one by one, they would take
      all six GPUs, and neither could ever start. Muster places none.
  - &train-job
    kind: Job
    metadata: { namespace: ml, name: train }
    spec:
      parallelism: 3
      template: &train
        metadata:
          { labels: { muster.sched/group: train }, annotations: { muster.sched/min-count: "4" } }
        spec: &worker
          schedulerName: muster
          containers:
            [{ name: main, resources: { limits: { cpu: "4", memory: 12Gi, nvidia.com/gpu: "1" } } }]
  - &tune-job
    kind: Job
    metadata: { namespace: ml, name: tune }
    spec:
      parallelism: 3
      template: &tune
        metadata:
          { labels: { muster.sched/group: tune }, annotations: { muster.sched/min-count: "4" } }
        spec: *worker
  - advance: 8s

  - note: The fourth pod of train arrives, and all four are bound. One binding fails, and is retried.
  - fault: { request: binding, status: 500 }
  - { <<: *train-job, spec: { parallelism: 4, template: *train } }
  - advance: 6s

  - note: A controller patches each web server three times in a row. Each pod's patches merge into one request.
  - patch:
      {
        deployment: shop/web,
        conditions: [{ type: example.com/Warm, status: "False", reason: Loading }],
      }
  - patch:
      {
        deployment: shop/web,
        conditions: [{ type: example.com/Warm, status: "False", reason: Indexing }],
      }
  - patch: { deployment: shop/web, conditions: [{ type: example.com/Warm, status: "True" }] }
  - advance: 6s

  - note: >-
      Now tune has four pods too, but only two GPUs are left. It takes neither of them, and says
      what it lacks.
  - { <<: *tune-job, spec: { parallelism: 4, template: *tune } }
  - advance: 16s
  - assert: { group: ml/train, bound: 4 }
  - assert: { group: ml/tune, bound: 0, held: 0, reason: DoesNotFit }

  - note: >-
      An autoscaler adds a node, and all of tune starts. Turn gangs off to see both jobs deadlocked
      until now.
  - { <<: *gpu-node, metadata: { name: gpu-4 } }
  - advance: 5s
  - assert: { group: ml/tune, bound: 4 }
