#!/usr/bin/env bash
# Install geocap, then caption a photo and summarize the place that it shows.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh
GEOCAP_HOME=$(mktemp -d)
export GEOCAP_HOME PATH="$PWD/.venv/bin:$PATH"
trap 'rm -r "$GEOCAP_HOME"' EXIT
set -x
geocap places add examples/places.csv
geocap caption examples/china.jpg --lat 39.9977 --lon 116.2684
geocap summarize "Summer Palace" --docs examples/summer-palace --words 70
