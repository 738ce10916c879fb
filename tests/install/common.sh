# shellcheck shell=bash
# Gives a test the folder $home, of a user who is not root, and the checks of an installed Muster.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
home="$scratch/a user's home"
server=
trap '[[ -z $server ]] || kill "$server"; chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
mkdir "$home"
cd "$home" || exit

as_user=(env "HOME=$home")
if ((EUID == 0)); then
  chown nobody: "$home"
  as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups "${as_user[@]}")
fi

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Runs `muster` through a symbolic link that is alone on the PATH, with no home to write to.
muster=("${as_user[@]}" env --ignore-environment "PATH=$scratch/path" HOME=/ muster)

check_contents() {
  diff - <(cd "$1" && find bin lib share/muster -maxdepth 1 -mindepth 1 | LC_ALL=C sort) <<LIST
bin/kubectl-muster
bin/muster
lib/muster
share/muster/abi
share/muster/deploy
share/muster/muster-plugin.wasm
share/muster/muster-sim.wasm
share/muster/muster-stdio.wasm
share/muster/muster.wasm
share/muster/web
LIST
  ! grep -rlF "$root/" "$1/bin" "$1/lib" || fail "those files name the checkout"
}

check_libraries() {
  local needed
  needed=$(objdump -p "$1/bin/muster" "$1"/lib/muster/* | awk '$1 == "NEEDED" { print $2 }')
  ! grep -vE '^(ld-linux.*|lib(c|m|dl|pthread|gcc_s|stdc\+\+|curl|wasmtime))\.so' <<<"$needed" ||
    fail "docs/operations.md does not say that those libraries are needed"
  [[ $(ldd "$1/bin/muster") == *"libwasmtime.so => $1/"* ]] || fail "wasmtime is not its own"
}

check_licenses() {
  local docs=$1/share/doc/muster license package
  cmp "$root/LICENSE" "$docs/LICENSE"
  diff <(sed -n 's/^  \([^ ]\+\) .*/\1.txt/p' "$docs/NOTICE" | sort -u) <(ls "$docs/licenses")
  for license in "$root"/.tools/native/licenses/*/*; do
    sha256sum "$docs"/licenses/* | grep -F "$(sha256sum <"$license" | cut -d' ' -f1)" >/dev/null ||
      fail "$license is not installed"
  done
  grep -rhoP 'from "\K(@[^/]+/)?[^./"][^/"]*' "$root/host-shim/web/app" | while read -r package; do
    [[ -s $docs/licenses/$package.txt ]] || grep -qF "## $package - " "$docs/licenses/npm.txt" ||
      fail "$package has no licence"
  done
}

# The library names the source of every crate that can panic.
check_crate_licenses() {
  local linked listed
  linked=$(grep -aoP '(/index\.crates\.io-\w+|/rust/deps)/\K[^/]+' "$1/lib/muster/libwasmtime.so")
  listed=$(sed -nE 's/^## ([^ ]+) ([^ ,]+).*/\1-\2/p' "$1/share/doc/muster/licenses/crates.txt")
  ! sort -u <<<"$linked" | grep -vxF "$listed" || fail "those crates have no licence"
}

check_visualizer() {
  local url file
  : >"$scratch/ui.log"
  "${muster[@]}" ui >"$scratch/ui.log" &
  server=$!
  until url=$(grep -o 'http://[^ ]*' "$scratch/ui.log"); do
    kill -0 "$server" || fail "muster ui ended"
    sleep 0.1
  done
  get() { curl --silent --show-error --fail --noproxy '*' "$url$1"; }
  for file in $(get "" | grep -oP '(src|href)="\./\K[^"]+') index.html module/muster-web.wasm; do
    get "$file" | cmp - "$1/share/muster/web/$file"
  done
  kill "$server"
  wait "$server"
  server=
}

check_commands() {
  local transcript=$root/abi/transcripts/gang.txt
  [[ $("${muster[@]}" --version) == "muster "[0-9]* ]] || fail "it has no version"
  diff <(sed -n 's/^< //p' "$transcript" | grep '"request"') \
    <(sed -n 's/^> //p' "$transcript" | "${muster[@]}" eval | grep '"request"')
  "${muster[@]}" simulate <"$root/tests/scenarios/two-gangs-compete.yaml" >/dev/null
}

# Checks the Muster under the prefix $1, and spoils it.
check_installation() {
  mkdir -p "$scratch/path"
  ln -sf "$1/bin/muster" "$scratch/path/muster"
  check_contents "$1"
  [[ $(PATH="$1/bin" "$root/.tools/cluster/bin/kubectl" muster --version) == "muster "* ]] ||
    fail "kubectl does not find its plugin"
  check_libraries "$1"
  check_licenses "$1"
  check_crate_licenses "$1"
  check_commands
  check_visualizer "$1"
  # With its own module gone it finds no other, so that was the one in use.
  rm "$1/share/muster/muster.wasm"
  [[ $("${muster[@]}" eval 2>&1 </dev/null) == *"$1/share/muster/muster.wasm"* ]] ||
    fail "it does not miss its module"
}
