#!/usr/bin/env bash
# Fuzzes the chunk decoder and the parsers with libFuzzer, on stable Rust. It needs a C++ compiler.
#
#     scripts/fuzz.sh [SECONDS [TARGET...]]     default: 600 seconds for each of chunk, chunk-portable, limit, position
#
# FUZZ_SEED fixes the random choices.
# The corpus grows in target/fuzz from run to run. An input that fails is saved there, and its path is printed.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(chunk chunk-portable limit position)
work=$PWD/target/fuzz
host=$(rustc --print host-tuple)

# Fuzz the versions that chomp is built with.
cp Cargo.lock tests/fuzz/Cargo.lock
# Naming the target keeps the instrumentation out of build scripts.
coverage=(level=4 inline-8bit-counters pc-table trace-compares)
RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
    cargo build --quiet --release --examples --manifest-path tests/fuzz/Cargo.toml --target "$host" --target-dir "$work"

mkdir -p "$work"/corpus/{chunk,limit,position}
# The example of docs/database.md, after its first rank, span and checksum.
printf '\0\0\0\0\0\0\0\0\x15\0\0\0\0\0\0\0\x05\0\x01\x02\0\xc9\x01\x55\x01\0\0\0\0\0\0' > "$work/corpus/chunk/seed"
printf '10x42,16, 4 × 500/420' > "$work/corpus/limit/seed"
printf '(42^4, 35 ^ 6; 2 1,0)' > "$work/corpus/position/seed"

for target in "${targets[@]}"; do
    log=$work/$target.log
    program=${target%-portable}
    if [ "$program" = "$target" ]; then unset CHOMP_KERNEL; else export CHOMP_KERNEL=portable; fi
    "$work/$host/release/examples/$program" "$work/corpus/$program" -max_total_time="$seconds" -max_len=4200 -timeout=10 \
        -seed="${FUZZ_SEED:-0}" -malloc_limit_mb=64 -artifact_prefix="$work/$target-" > "$log" 2>&1 ||
        { tail -n 40 "$log"; exit 1; }
    echo "$target: no failure; $(tail -n 1 "$log"); $(grep -o 'cov: [0-9]*' "$log" | tail -n 1)"
done
