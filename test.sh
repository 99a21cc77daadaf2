#!/usr/bin/env bash
# ./test.sh [PYTEST OPTIONS]: the everyday tests. `-m slow` runs the others.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
python=$(./setup.sh dev)
exec "$python" -m pytest -q "$@"
