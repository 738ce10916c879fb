#!/usr/bin/env bash
# In a copy of the product without its tests, each include against the layers fails the build.
set -euo pipefail
tools=$1
copy=$(mktemp -d)
trap 'rm -r "$copy"' EXIT
cd "$(dirname "$0")/../.."
cp -R --parents CMakeLists.txt CMakePresets.json Makefile cmake abi wasm host-shim/native \
  host-shim/web/{targets.mk,package-lock.json} scripts "$copy"
cd "$copy"

make help | grep '^web ' >/dev/null
make --dry-run package >/dev/null
for preset in wasi native; do
  cmake --preset $preset -DMUSTER_TOOLS="$tools" >/dev/null
  cmake --build --preset $preset --target layers >/dev/null
done

# refuses PRESET FILE INCLUDE MESSAGE
refuses() {
  mkdir -p "$(dirname "$2")"
  echo "#include $3" >"$2"
  if log=$(cmake --build --preset "$1" 2>&1) || [[ $log != *"$4"* ]]; then
    echo "$2 includes $3, and the build does not say: $4"
    echo "$log"
    exit 1
  fi
  rm "$2"
}

shim=host-shim/native
refuses wasi wasm/engine/planted.h '"record/entry.h"' "wasm/engine may not use wasm/record"
refuses wasi wasm/load/planted.h '<groups/group.h>' "wasm/load may not use wasm/groups"
refuses wasi wasm/groups/planted.h '"../load/scoring.h"' "wasm/groups may not use wasm/load"
refuses wasi wasm/stream/planted.cc '"kube/fields.h"' "wasm/stream may not use wasm/kube"
refuses wasi wasm/sim/model/planted.h '"sim/command.h"' "wasm/sim/model may not use wasm/sim"
refuses wasi wasm/elsewhere/planted.h '"base/text.h"' "wasm/elsewhere/planted.h is in no layer"
refuses native $shim/commands/planted.h '"module/instance.h"' "commands may not use wasm/module"
refuses native $shim/files/planted.h '"net/url.h"' "files may not use $shim/net"
refuses native $shim/serve/planted.h '"cluster/watches.h"' "serve may not use $shim/cluster"
