#!/usr/bin/env bash
# Runs kube-scheduler with the shipped configuration, against the control plane in the folder $1
# and the Muster at the address $2. Further arguments go to sed, to vary the configuration.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
sed -e "s|kubeconfig: \"\"|kubeconfig: $1/kubeconfig|" -e "s|127.0.0.1:8484|$2|" "${@:3}" \
  "$root/host-shim/deploy/scheduler-config.yaml" >"$1/scheduler.yaml"
exec "$root/.tools/cluster/bin/kube-scheduler" --config="$1/scheduler.yaml" \
  --leader-elect=false --secure-port=0
