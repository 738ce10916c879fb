#!/usr/bin/env bash
# Runs clang-tidy on one file, with the flags of the build that compiles it.
set -euo pipefail
build=build/sanitize
grep -qF "/$1\"" "$build/compile_commands.json" || build=build/wasi
# This clang-tidy is newer than the compiler, and knows its WASI target under another name.
if ! report=$(clang-tidy-22 --quiet --extra-arg=-Wno-deprecated -p "$build" "$1" 2>&1); then
  echo "$report"
  exit 1
fi
