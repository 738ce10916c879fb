#!/usr/bin/env bash
# Runs clang-tidy on one file, with the flags of the build that compiles it.
set -euo pipefail
build=build/sanitize
grep -qF "/$1\"" "$build/compile_commands.json" || build=build/wasi
# This clang-tidy is newer than the compiler. It cannot read its precompiled headers, and knows its
# WASI target under another name.
commands=$(mktemp -d)
trap 'rm -r "$commands"' EXIT
sed -E 's/-Xclang -include(-pch)? -Xclang (\\"[^"]*"|[^ ]*)//g' "$build/compile_commands.json" \
  >"$commands/compile_commands.json"
if ! report=$(clang-tidy-22 --quiet --extra-arg=-Wno-deprecated -p "$commands" "$1" 2>&1); then
  echo "$report"
  exit 1
fi
