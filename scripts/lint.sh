#!/usr/bin/env bash
# Checks the format and lint of every tracked source file. With --fix, only reformats them.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH="$PWD/.tools/venv/bin:$PWD/.tools/lint/bin:$PWD/.tools/go/bin:$PWD/.tools/node/bin:$PATH"

sources() { git ls-files --cached --others --exclude-standard -- "$@"; }
# The examples have no npm package of their own, so they borrow the visualizer's linter.
biome() {
  (cd docs/examples/embedding &&
    ../../../host-shim/web/node_modules/.bin/biome check --indent-style=space --line-width=100 "$@")
}

if [[ ${1:-} == --fix ]]; then
  sources '*.cc' '*.h' | xargs clang-format-19 -i
  ruff format --quiet
  sources '*.go' | xargs gofmt -w
  biome --write
  exit
fi

echo "lint: clang-format"
sources '*.cc' '*.h' | xargs clang-format-19 --dry-run --Werror
echo "lint: ruff, mypy and shellcheck"
ruff format --check --quiet
ruff check --quiet
sources '*.py' | xargs mypy --no-error-summary
sources '*.sh' .ci/run | xargs shellcheck --external-sources
echo "lint: biome"
biome --error-on-warnings
echo "lint: gofmt and go vet"
diff /dev/null <(sources '*.go' | xargs gofmt -d)
# `make bench` vets the one that would have us compile Kueue.
sources '*.go' ':!tests/bench/kueue' | xargs dirname | sort -u | xargs -I{} go -C {} vet ./...
echo "lint: clang-tidy"
sources '*.cc' | xargs python3 scripts/tidy.py
