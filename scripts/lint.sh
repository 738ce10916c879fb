#!/usr/bin/env bash
# Checks the format and lint of every tracked source file. With --fix, only reformats them.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH="$PWD/.tools/venv/bin:$PWD/.tools/lint/bin:$PWD/.tools/go/bin:$PATH"

sources() { git ls-files --cached --others --exclude-standard -- "$@"; }

if [[ ${1:-} == --fix ]]; then
  sources '*.cc' '*.h' | xargs clang-format-19 -i
  ruff format --quiet
  sources '*.go' | xargs gofmt -w
  exit
fi

echo "lint: clang-format"
sources '*.cc' '*.h' | xargs clang-format-19 --dry-run --Werror
echo "lint: ruff, mypy and shellcheck"
ruff format --check --quiet
ruff check --quiet
mypy --no-error-summary scripts
sources '*.sh' .ci/run | xargs shellcheck --external-sources
echo "lint: gofmt and go vet"
diff /dev/null <(sources '*.go' | xargs gofmt -d)
sources '*/go.mod' | xargs dirname | xargs -I{} go -C {} vet ./...
echo "lint: clang-tidy"
sources '*.cc' | xargs --max-procs="$(nproc)" --max-args=1 scripts/tidy.sh
