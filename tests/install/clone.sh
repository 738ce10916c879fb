#!/usr/bin/env bash
# Clones the last commit, sets up its own tools, builds and installs it, removes the clone, and
# checks what is left. The Debian packages must be in place, because the user may have no sudo.
set -euo pipefail
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

git clone --quiet --bare --no-local --single-branch "$root" "$scratch/muster.git"
chown -R --reference="$home" "$scratch/muster.git"
# The clone, and a home for the caches of its tools.
work=$scratch/work
mkdir "$work"
chown --reference="$home" "$work"
builder() { "${as_user[@]}" "HOME=$work" "$@"; }
builder git clone --quiet "file://$scratch/muster.git" "$work/muster"
builder make -C "$work/muster" package
builder cmake --install "$work/muster/build/native" --prefix installed >/dev/null
builder tar --extract --file "$work"/muster/build/muster-*.tar.gz
rm -rf "$work"
check_installation "$home/installed"
check_installation "$home"/muster-*
echo "A clone builds and installs."
