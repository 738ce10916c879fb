#!/usr/bin/env bash
# Times `muster simulate` on made-up snapshots, each with a gang of 1,000 on top.
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# snapshot NODES PODS running|pending: as kubectl prints it, but not indented. A pod is about 4 kB.
snapshot() {
  awk -v nodes="$1" -v pods="$2" -v state="$3" 'BEGIN {
    for (i = 0; i < 60; i++) env = env (i ? "," : "") "{\"name\":\"SETTING_" i "\",\"value\":\"a value of the usual length\"}"
    time = "\"2026-03-02T09:30:00Z\""
    print "{\"apiVersion\":\"v1\",\"items\":["
    for (i = 0; i < nodes; i++) {
      printf " %s{\"apiVersion\":\"v1\",\"kind\":\"Node\",\"metadata\":{\"name\":\"node-%d\"},", i ? "," : "", i
      print "\"status\":{\"allocatable\":{\"cpu\":\"64\",\"memory\":\"256Gi\",\"nvidia.com/gpu\":\"8\",\"pods\":\"110\"}}}"
    }
    for (i = 0; i < pods; i++) {
      app = "app-" int(i / 50)
      printf " ,{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"creationTimestamp\":%s,\"labels\":{\"app\":\"%s\"},", time, app
      printf "\"name\":\"%s-%d\",\"namespace\":\"apps\",\"uid\":\"pod-%d\",", app, i, i
      printf "\"ownerReferences\":[{\"controller\":true,\"kind\":\"ReplicaSet\",\"name\":\"%s\",\"uid\":\"%s\"}]},", app, app
      printf "\"spec\":{\"containers\":[{\"env\":[%s],\"name\":\"main\",", env
      printf "\"resources\":{\"requests\":{\"cpu\":\"%dm\",\"memory\":\"1Gi\"}}}],\"schedulerName\":\"muster\"", 100 + i % 7 * 100
      if (state == "pending") print "},\"status\":{\"phase\":\"Pending\"}}"
      else printf ",\"nodeName\":\"node-%d\"},\"status\":{\"conditions\":[{\"lastTransitionTime\":%s,\"status\":\"True\",\"type\":\"PodScheduled\"}],\"phase\":\"Running\"}}\n", i % nodes, time
    }
    print "],\"kind\":\"List\"}"
  }'
}

cat >"$scratch/job.yaml" <<'END'
# At the default 100 requests a second, binding would fall ever further behind placing.
configure: {qps: 1000}
---
kind: Job
metadata: {name: train}
spec:
  parallelism: 1000
  template:
    metadata:
      annotations: {muster.sched/min-count: "1000"}
    spec:
      schedulerName: muster
      containers: [{name: main, resources: {limits: {cpu: "4", nvidia.com/gpu: "1"}}}]
---
steps:
  - settle
  - assert: {job: train, bound: 1000}
  - assert: {waiting: 0}
END

measure() {
  snapshot "$@" >"$scratch/snapshot.json"
  local TIMEFORMAT
  TIMEFORMAT="$1 nodes, $2 $3 pods, $(du -m "$scratch/snapshot.json" | cut -f1) MiB: %1R s, %1U s of user time"
  time build/dist/bin/muster simulate "$scratch/snapshot.json" "$scratch/job.yaml" >/dev/null
}

# The first run compiles the module.
build/dist/bin/muster simulate tests/scenarios/pod-group.json >/dev/null
measure 1500 8000 running
measure 1500 8000 pending
measure 5000 150000 running
measure 5000 150000 pending
