#!/usr/bin/env bash
# Writes what follows from the Helm chart and the ABI into $1, which is host-shim/deploy or a copy
# of it: the chart with its default values, for kustomize, and the settings in its values schema.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
cd "$1"

# The settings that are left out follow from other values, or must stay as they are.
schema=$(jq --slurpfile abi "$root/abi/schemas/input.schema.json" '.definitions = ($abi[0].definitions
  | {queue, quota, scoring, settings: (.config | del(.properties["burst", "directBind", "lease",
    "preemption", "publishLoad", "qps", "queues", "reconcile", "schedulerNames", "sources"]))})' \
  chart/values.schema.json)
echo "$schema" >chart/values.schema.json

# Writes the template $1 to the file of the same name, after the sed script $2.
render() {
  local text
  text=$("$root/.tools/chart/bin/helm" template muster chart --namespace muster-system \
    --kube-version 1.34.3 --set image.repository=muster --show-only "templates/$1" |
    sed -e 1d -e '/^# Source: /d' | sed -e "${2:-}" | sed -z 's/\n\+\n---/\n---/g')
  printf '%s\n' "# Made from chart/ by \`make manifests\`. Change it there." "$text" >"$1"
}
render availability.yaml
render rbac.yaml
# An overlay names the image. kustomize puts the checksum in the config map's name.
render deployment.yaml 's/image: "muster:.*/image: muster/; /checksum/d'
render scheduler-config.yaml '1,/scheduler-config.yaml: |/d; s/^    //'
