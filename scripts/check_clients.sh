#!/usr/bin/env bash
# Builds the SQLite extension and the Python wheel, and tests them from outside the checkout.
#
#     scripts/check_clients.sh [PYTEST OPTIONS]           needs Debian's sqlite3 and python3, and pip 22.3 or later
#     scripts/check_clients.sh -m optional                also needs r-cran-rsqlite: the study in R, and an install from git
#
# The builds are unoptimised, and share the target folder with `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cargo build
scripts/build_extension.sh "$work/ext" --debug
python3 -m pip wheel --quiet --no-deps --wheel-dir "$work" --config-settings build-args='--profile dev' .

# Debian's Python can load extensions, which many other builds cannot.
/usr/bin/python3 -m venv --without-pip "$work/venv"
python=$work/venv/bin/python
python3 -m pip --python "$python" install --quiet --no-compile "$work"/chomp_census-*-abi3-*.whl \
    matplotlib mypy pandas pytest types-tqdm

"$python" -m mypy --strict src/python/chomp_census
(cd "$work" && "$python" -m mypy.stubtest chomp_census)
CHOMP_EXTENSION=$work/ext/chomp "$python" -m pytest "$@"
