#!/usr/bin/env bash
# Runs the command in docs/embedding.md that starts with $1, and expects the output shown there.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH="$PWD/.tools/venv/bin:$PWD/.tools/go/bin:$PWD/.tools/node/bin:$PATH"

block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" docs/embedding.md; }
command=$(block sh | grep -E "^(cd |module=|$1 )")
output=$(bash -euc "$command")
diff <(block text) - <<<"$output"
