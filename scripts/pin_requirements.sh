#!/usr/bin/env bash
# Rewrites the pinned requirements from pyproject.toml. It needs uv; pass --upgrade to move to newer releases.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
pin() { uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate "$@"; }
pin "$@" -o requirements.txt
pin "$@" -c requirements.txt --extra test --extra lint --extra semantic --extra cluster -o requirements-dev.txt
