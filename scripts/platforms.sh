#!/usr/bin/env bash
# Tries chomp for other systems from x86-64 Linux.
#
#     scripts/platforms.sh check       type-checks the solver and the command for Windows and macOS
#     scripts/platforms.sh neon        runs the sweep's tests, on the NEON kernel too, under qemu; needs Debian's
#                                      qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross
#     scripts/platforms.sh aarch64     the same with all the solver's tests, and then the main job
#     scripts/platforms.sh windows     runs the main job under Wine; needs Debian's wine, wine64 and mingw-w64
#
# It gets Rust and the source of its standard library from conda-forge, with micromamba, and builds that library for
# each system. Everything goes into target/platforms.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/target/platforms
rust=$work/rust
published=$PWD/results/frontier

install_rust() {
    local version
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    [[ $("$rust/bin/rustc" --version 2> /dev/null) = "rustc $version."* ]] ||
        micromamba create --yes --quiet --no-deps --prefix "$rust" --channel conda-forge \
            {rust,rust-src,rust-std-x86_64-unknown-linux-gnu}"=$version"
}

# RUSTC_BOOTSTRAP lets a stable Rust take -Zbuild-std.
cross() { PATH=$rust/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$work cargo "$1" --locked -Zbuild-std "${@:2}"; }

fail() { echo "$*" >&2; exit 1; }

# Stops a run, resumes it, checks the database, and compares the tables with the published ones.
main_job() {
    local chomp=("$@") code=0
    rm -rf "$work/job" && mkdir "$work/job" && cd "$work/job"
    unset CHOMP_DB
    "${chomp[@]}" enumerate 16 --max-disk 1M || code=$?
    ((code == 3)) || fail "the first run should have stopped at its disk limit, but it exited with $code"
    "${chomp[@]}" enumerate 16 --out tables
    "${chomp[@]}" verify --full 8
    "${chomp[@]}" merge data/chomp.db --db copy.db
    "${chomp[@]}" analyze 8x10 --db copy.db --format json | grep -F '[[4,9],[5,6]]'
    for table in winning_moves.csv counts.csv; do
        awk -F, 'NR == 1 || $2 <= 16' "$published/$table" | diff - "tables/$table"
    done
    echo "16x16 was stopped, resumed, verified and merged, and its tables are the published ones."
}

check() {
    local targets=(--target x86_64-pc-windows-msvc --target aarch64-apple-darwin)
    # Naming a folder for SQLite spares its C source, which would need each system's own compiler.
    export LIBSQLITE3_SYS_USE_PKG_CONFIG=1 SQLITE3_LIB_DIR=$work
    cross check "${targets[@]}" --no-default-features
    cross check "${targets[@]}"
}

arm=aarch64-unknown-linux-gnu
qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=${qemu[*]}

neon() {
    cross test --target $arm --no-default-features --lib -- sweep:: | tee "$work/neon.log"
    # A filter that matches no test would pass.
    grep -q '^test sweep::tests::the_kernels_that_are_tried.* ok$' "$work/neon.log"
}

aarch64() {
    cross test --target $arm --no-default-features --lib
    cross build --target $arm
    main_job "${qemu[@]}" "$work/$arm/debug/chomp"
}

windows() {
    local target=x86_64-pc-windows-gnu
    # Every program links these two objects, and -Zbuild-std does not make them.
    mkdir -p "$rust/lib/rustlib/$target/lib"
    for object in rsbegin rsend; do
        RUSTC_BOOTSTRAP=1 "$rust/bin/rustc" --target $target --emit obj -o "$rust/lib/rustlib/$target/lib/$object.o" \
            "$rust/lib/rustlib/src/rust/library/rtstartup/$object.rs"
    done
    cross build --target $target
    # Rust's standard library takes random bytes from this library, which Windows has and Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -o "$work/$target/debug/bcryptprimitives.dll" -x c - <<'C'
#include <windows.h>
#include <ntsecapi.h>
BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
C
    # The overrides keep Wine from offering to download .NET and a browser.
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    main_job wine "$work/$target/debug/chomp.exe"
}

case ${1:-} in
    check | neon | aarch64 | windows) install_rust; "$1" ;;
    *) fail "usage: scripts/platforms.sh check|neon|aarch64|windows" ;;
esac
