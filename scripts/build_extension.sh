#!/usr/bin/env bash
# Builds the loadable SQLite extension as DIR/chomp.so, or with this system's own ending.
#
#     scripts/build_extension.sh DIR [--debug]
set -euo pipefail

fail() { echo "$*" >&2; exit 2; }

case "$#,${1:-},${2:-}" in
    1,[!-]*,) profile=release ;;
    2,[!-]*,--debug) profile=dev ;;
    *) fail "usage: scripts/build_extension.sh DIR [--debug]" ;;
esac
command -v cargo > /dev/null || fail "cargo is missing; install Rust from https://rustup.rs"
mkdir -p -- "$1"

# Cargo's own report says where the library is, whatever the target folder and the system.
report=$(cargo rustc --manifest-path "$(dirname "$0")/../Cargo.toml" --locked --profile $profile --lib \
    --crate-type cdylib --no-default-features --features extension --message-format json-render-diagnostics)
library=$(grep -oE '"[^"]*chomp_census\.(so|dylib|dll)"' <<< "$report" | tr -d '"' | tail -n 1)

# A client that has the old file loaded would crash if it were overwritten in place.
extension=$1/chomp.${library##*.}
cp -- "$library" "$extension.new"
mv -- "$extension.new" "$extension"
echo "Wrote $extension. In the sqlite3 shell: .load \"$1/chomp\""
