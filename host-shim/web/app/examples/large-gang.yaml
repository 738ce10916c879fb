# The scenario that the page opens on. An hour of it plays in a minute. `muster simulate` runs it too.
steps:
  - configure:
      topology: [example.com/rack]
      queues:
        - name: language
          namespaces: [language]
          guaranteed: { nvidia.com/gpu: 32 }
          limit: { nvidia.com/gpu: 48 }
        - name: vision
          namespaces: [vision]
          guaranteed: { nvidia.com/gpu: 32 }
          limit: { nvidia.com/gpu: 64 }
  - note: >-
      Two racks have four nodes each, with 8 GPUs a node. Three jobs are running, and each has said
      how long it needs. An hour passes here in a minute.
  - &node
    kind: Node
    metadata: { name: a1, labels: &rack-a { example.com/rack: rack-a } }
    status: { capacity: { cpu: "96", memory: 768Gi, nvidia.com/gpu: "8" } }
  - { <<: *node, metadata: { name: a2, labels: *rack-a } }
  - { <<: *node, metadata: { name: a3, labels: *rack-a } }
  - { <<: *node, metadata: { name: a4, labels: *rack-a } }
  - { <<: *node, metadata: { name: b1, labels: &rack-b { example.com/rack: rack-b } } }
  - { <<: *node, metadata: { name: b2, labels: *rack-b } }
  - { <<: *node, metadata: { name: b3, labels: *rack-b } }
  - { <<: *node, metadata: { name: b4, labels: *rack-b } }
  - kind: Job
    metadata: { namespace: vision, name: segment }
    spec:
      parallelism: 2
      template:
        metadata:
          annotations:
            muster.sched/min-count: "2"
            muster.sched/run-time: 35m
            muster.sched/simulated-run-time: 35m
        spec: &worker
          schedulerName: muster
          containers:
            - name: main
              resources: { limits: { cpu: "64", memory: 512Gi, nvidia.com/gpu: "8" } }
  - advance: 1s
  - kind: Job
    metadata: { namespace: vision, name: render }
    spec:
      parallelism: 3
      template:
        metadata:
          annotations:
            muster.sched/min-count: "3"
            muster.sched/run-time: 50m
            muster.sched/simulated-run-time: 50m
        spec: *worker
  - advance: 1s
  - kind: Job
    metadata: { namespace: vision, name: label }
    spec:
      template:
        metadata:
          annotations:
            muster.sched/min-count: "1"
            muster.sched/run-time: 42m
            muster.sched/simulated-run-time: 42m
        spec: { <<: *worker, nodeSelector: *rack-b }
  - advance: 6m58s

  - note: >-
      The gang pretrain needs four nodes in one rack, all at once. No rack has them, so it waits.
      Muster keeps rack-a for it, and tells it that it will start at 35:00.
  - kind: Job
    metadata: { namespace: language, name: pretrain }
    spec:
      parallelism: 4
      template:
        metadata:
          annotations:
            muster.sched/min-count: "4"
            muster.sched/require-topology: example.com/rack
            muster.sched/run-time: 24m
            muster.sched/simulated-run-time: 24m
        spec: *worker
  - advance: 9m
  - assert: { job: language/pretrain, bound: 0, held: 0 }

  - note: >-
      A job of 15 minutes arrives. It will be gone before 35:00, so it slips in ahead, on the nodes
      that are kept free. That delays nobody.
  - kind: Job
    metadata: { namespace: vision, name: quick-test }
    spec:
      parallelism: 2
      template:
        metadata:
          annotations:
            muster.sched/min-count: "2"
            muster.sched/run-time: 15m
            muster.sched/simulated-run-time: 15m
        spec: *worker
  - advance: 9m
  - assert: { job: vision/quick-test, bound: 2 }

  - note: >-
      The job sweep needs 16 minutes. It would not end in time, so it may not take those nodes even
      once they are empty. It is told to expect rack-b.
  - kind: Job
    metadata: { namespace: language, name: sweep }
    spec:
      template:
        metadata:
          annotations:
            muster.sched/min-count: "1"
            muster.sched/run-time: 16m
            muster.sched/simulated-run-time: 16m
        spec: *worker
  - advance: 9m59s
  - assert: { job: language/sweep, bound: 0 }
  - assert: { job: language/pretrain, bound: 0 }
  - advance: 3s
  - assert: { job: language/pretrain, bound: 4, spans: { example.com/rack: 1 } }

  - note: All of pretrain has started in one rack at 35:00, just when it was told that it would.
  - advance: 13m58s

  - note: >-
      Now try it yourself: go back in time and add a gang, drain a node, or turn planning off. Or
      drop a file of your own on this page.
  - advance: 9m
