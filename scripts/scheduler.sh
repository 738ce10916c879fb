#!/usr/bin/env bash
# Runs kube-scheduler with the shipped configuration, against the control plane in the folder $1
# and the Muster at the address $2. Further arguments go to sed, to vary the configuration.
# With LEADER_ELECT=true it stands for election. SCHEDULER_CONFIG names another configuration.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
config=$(mktemp "$1/scheduler-XXXX.yaml")
sed -e "s|kubeconfig: \"\"|kubeconfig: $1/kubeconfig|" -e "s|127.0.0.1:8484|$2|" "${@:3}" \
  "${SCHEDULER_CONFIG:-$root/host-shim/deploy/scheduler-config.yaml}" >"$config"
exec "$1/kube-scheduler" --config="$config" \
  --leader-elect="${LEADER_ELECT:-false}" --secure-port=0
