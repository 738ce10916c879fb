#!/usr/bin/env bash
# Checks the tarball of `make package`, and `cmake --install` after its prefix has been moved.
set -euo pipefail
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

tarball=("$root"/build/muster-*.tar.gz)
[[ ${#tarball[@]} == 1 && -f ${tarball[0]} ]] || fail "run \`make package\` first"
! tar --list --verbose --numeric-owner --file "${tarball[0]}" | grep -v ' 0/0 ' ||
  fail "root would unpack those files for another user"
"${as_user[@]}" tar --extract --gzip <"${tarball[0]}"
check_installation "$home"/muster-*

cmake --install "$root/build/native" --prefix "$scratch/installed" >/dev/null
mv "$scratch/installed" "$scratch/moved"
check_installation "$scratch/moved"
