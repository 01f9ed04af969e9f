#!/usr/bin/env bash
# Create .venv and install geocap into it. The argument, if any, names extras such as "dev".
set -euo pipefail
cd "$(dirname "$0")/.."
[ -x .venv/bin/python ] || "${PYTHON:-python3}" -m venv .venv
.venv/bin/python -m pip install --quiet --constraint scripts/constraints.txt --editable ".${1:+[$1]}"
# pip compiles only what it copies, and an editable install is not copied.
.venv/bin/python -m compileall -q src
