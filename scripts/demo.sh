#!/usr/bin/env bash
# Shows Muster on a throwaway control plane. With --stay, that stays up until Ctrl-C.
# shellcheck disable=SC2016 # The dollar signs in single quotes are jq's.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
PATH="$root/build/dist/bin:$root/.tools/cluster/bin:$PATH"
work=$(mktemp -d)
export KUBECONFIG=$work/kubeconfig KUBECACHEDIR=$work/cache

stop() {
  trap '' INT TERM # make passes a signal on, so it can come twice.
  jobs -p | xargs --no-run-if-empty kill || true
  wait
  rm -rf "$work"
} 2>/dev/null
trap stop EXIT
trap 'exit 130' INT TERM

heading() { printf '\n== %s\n' "$*"; }
indent() { sed 's/^/   /'; }
say() { echo "$*" | indent; }

await() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    if ((SECONDS > deadline)); then
      echo "The demo gave up waiting for: $*" >&2
      tail -n 5 "$work"/*.log >&2
      exit 1
    fi
    sleep 0.3
  done
}

create() { jq --null-input "$@" | kubectl create --validate=false -f - >/dev/null; }

# add_nodes GPUS NAME...
add_nodes() {
  create --arg gpus "$1" '$ARGS.positional[] | {apiVersion: "v1", kind: "Node", metadata: {name: .},
    status: {capacity: {cpu: "8", memory: "32Gi", pods: "110", "nvidia.com/gpu": $gpus}}}' \
    --args "${@:2}"
}

# pods NAME COUNT CHANGES: the jq program for pods that carry the label app=NAME.
pods() {
  echo "range($2) as \$i | {apiVersion: \"v1\", kind: \"Pod\",
    metadata: {name: \"$1-\\(\$i)\", labels: {app: \"$1\"}},
    spec: {schedulerName: \"muster\", containers: [{name: \"main\", image: \"example\"}]}} | $3"
}

# gang NAME SIZE
gang() {
  pods "$1" "$2" '.metadata.labels["muster.sched/group"] = .metadata.labels.app
    | .metadata.annotations["muster.sched/min-count"] = "'"$2"'"
    | .spec.containers[0].resources.limits["nvidia.com/gpu"] = "1"'
}

# count SELECTOR TEST: how many of those pods pass the jq test.
count() {
  kubectl get pods -l "$1" -o json | jq 'def shows($type; $reason):
    any(.status.conditions[]?; .type == $type and .reason == $reason);
    [.items[] | select('"$2"')] | length'
}
has() { (($(count "$2" "$3") == $1)); }

show() {
  local ready='.status.conditions[?(@.type=="muster.sched/GroupReady")].message'
  local scheduled='.status.conditions[?(@.type=="PodScheduled")].reason'
  kubectl get pods "$@" -o "custom-columns=POD:.metadata.name,NODE:.spec.nodeName,$(
  )SCHEDULER SAYS:$scheduled,MUSTER SAYS:$ready" | indent
}

start() {
  heading "Starting etcd, kube-apiserver, an unmodified kube-scheduler, and Muster beside it"
  "$root/scripts/control-plane.sh" "$work" &
  await test -f "$KUBECONFIG"
  muster run --listen 127.0.0.1:0 2>"$work/muster.log" &
  await grep -qs 'serving the visualizer' "$work/muster.log"
  address=$(grep -o 'http://[0-9.:]*' "$work/muster.log")
  "$root/scripts/scheduler.sh" "$work" "${address#http://}" >"$work/scheduler.log" 2>&1 &
  say "Watch it live at $address/"
  add_nodes 1 gpu-1 gpu-2 gpu-3
}

all_or_nothing() {
  heading "1. All or nothing: a job needs 5 GPUs, and the cluster has 3"
  create "$(gang train 5)"
  await has 5 app=train 'shows("muster.sched/GroupReady"; "NeverFits")
    and shows("PodScheduled"; "Unschedulable")'
  say "It holds no GPU. Its pods say why, and show Unschedulable, which an autoscaler acts on:"
  show -l app=train
  echo
  say "So a job of 2 that comes later starts at once:"
  create "$(gang tune 2)"
  await has 2 app=tune '.spec.nodeName and shows("muster.sched/GroupReady"; "Complete")'
  show -l app=tune
  echo
  say "We play the autoscaler and add 4 GPUs:"
  add_nodes 1 gpu-4 gpu-5 gpu-6 gpu-7
  await has 5 app=train '.spec.nodeName and shows("muster.sched/GroupReady"; "Complete")'
  show -l app=train
}

no_deadlock() {
  heading "2. No deadlock: two jobs each need 16 GPUs, and 16 are free"
  add_nodes 8 big-1 big-2
  create "[[$(gang blue 16)], [$(gang green 16)]] | transpose[][]"
  await has 16 'app in (blue,green)' .spec.nodeName
  say "Their pods came in turns, so each job could have taken half and waited for ever. Instead:"
  for job in blue green; do say "$job: $(count "app=$job" .spec.nodeName) of 16 pods bound"; done
  say "The other is first in the queue, and would reserve the next nodes. We cancel it."
  kubectl delete pods -l 'app in (blue,green)' --field-selector spec.nodeName= --wait=false >/dev/null
}

in_one_rack() {
  heading "3. In one rack: a job needs 4 GPUs in one. Rack a has 3 free, b has 6 and c has 4"
  add_nodes 1 a-{1..3} b-{1..6} c-{1..4}
  kubectl label nodes a-{1..3} example.com/rack=a >/dev/null
  kubectl label nodes b-{1..6} example.com/rack=b >/dev/null
  kubectl label nodes c-{1..4} example.com/rack=c >/dev/null
  create "$(gang llm 4)
    | .metadata.annotations[\"muster.sched/require-topology\"] = \"example.com/rack\""
  await has 4 app=llm '.spec.nodeName and shows("muster.sched/GroupReady"; "Complete")'
  say "It takes the tightest rack, in the order of its ranks, and leaves b for a larger job:"
  show -l app=llm
}

by_load() {
  heading "4. By real load: 12 web pods, while one of three nodes runs at 90 % CPU"
  add_nodes 0 web-hot web-cool-1 web-cool-2
  local node
  for node in web-hot:90 web-cool-1:10 web-cool-2:10; do
    kubectl patch node "${node%:*}" -p "$(jq --null-input --argjson cpu "${node#*:}" '{metadata: {
      labels: {pool: "web"}, annotations: {"muster.sched/load": {at: now | todate, cpu: $cpu} | tojson}
    }}')" >/dev/null
  done
  create "$(pods web 12 '.spec.nodeSelector.pool = "web"
    | .spec.containers[0].resources.limits.cpu = "300m"')"
  await has 12 app=web .spec.nodeName
  for node in web-hot web-cool-1 web-cool-2; do
    say "$node: $(count app=web ".spec.nodeName == \"$node\"") pods"
  done
}

fewer_writes() {
  heading "5. Fewer writes: 10 status changes for each of 1,000 pods, through muster run --stdio"
  create "$(pods idle 1000 '.spec.schedulerName = "none"')"
  kubectl get pods -l app=idle -o json | jq --compact-output 'range(1; 11) as $step
    | .items[].metadata | {op: "enqueue", id: "\(.name)/\($step)", call: {type: "pod_status_patch",
      pod: {namespace, name, uid},
      conditions: [{type: "example.com/Progress", status: "True", reason: "Step\($step)"}]}}' |
    muster run --stdio --qps 500 --burst 100 --log-level debug >"$work/results" 2>"$work/stdio.log"
  local right
  right=$(count app=idle 'shows("example.com/Progress"; "Step10")')
  say "$(wc -l <"$work/results") calls took $(grep -c ' PATCH ' "$work/stdio.log") requests."
  say "kubectl shows $right of 1000 pods at the last step."
  ((right == 1000))
}

start
all_or_nothing
no_deadlock
in_one_rack
by_load
fewer_writes

if [[ ${1:-} == --stay ]]; then
  heading "The cluster stays up until Ctrl-C. In another terminal:"
  say "# The live view is at $address/"
  say "export KUBECONFIG=$KUBECONFIG PATH=$root/.tools/cluster/bin:\$PATH"
  say "kubectl get pods -l app!=idle -o wide"
  say "kubectl delete pods -l muster.sched/group --force   # No kubelet confirms a deletion."
  say "kubectl create -f $root/docs/examples/gang.yaml"
  wait
else
  heading "Done in $SECONDS s. To keep the cluster and try your own pods: make demo STAY=1"
fi
