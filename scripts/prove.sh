#!/usr/bin/env bash
# Checks Lean files against the library in results/lean, and prints each theorem with its axioms. See docs/lean.md.
#   scripts/prove.sh FILE.lean...    exits 0 only if Lean accepts every file, with no sorry and no unlisted axiom
#   scripts/prove.sh --prepare       only installs Lean if it is missing, and builds the library
set -euo pipefail
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
library=$root/results/lean
installed=$root/target/lean
version=$(sed 's/.*:v//' "$library/lean-toolchain")

refuse() { echo "prove.sh: $*" >&2; exit 2; }

# Asked in the library's folder, so that elan picks the pinned version.
has_lean() { [[ $(cd "$library" && lake --version 2> /dev/null) == *"Lean version $version)"* ]]; }

find_or_install_lean() {
    if has_lean; then return; fi
    PATH=$installed/bin:$PATH
    if has_lean; then return; fi
    local installer
    installer=$(command -v micromamba || command -v mamba || command -v conda) ||
        refuse "Lean $version is missing. Put it on the PATH, or install micromamba, mamba or conda to fetch it."
    echo "Installing Lean $version from conda-forge in $installed, which takes 4 GB." >&2
    "$installer" create --yes --quiet --prefix "$installed" \
        --override-channels --channel conda-forge "lean4=$version" >&2 || true
    has_lean || refuse "Lean $version could not be installed. Mend the fault above, and delete $installed."
}

# Lake runs in the library's folder, so it needs the file's whole path.
prove() {
    local file=$1
    [[ $file == /* ]] || file=$PWD/$file
    (cd "$library" && lake --quiet lean "$file" -- --root=/ -o "$scratch/Checked.olean" &&
        CHECKED_FILE=$file LEAN_PATH=$scratch lake env lean Audit.lean)
}

case ${1-} in
    '' | -h | --help) sed -n '2,4s/^# //p' "$0"; [ $# -gt 0 ] || exit 2; exit ;;
    --prepare) shift ;;
esac
for file; do
    [[ -f $file && -r $file ]] ||
        refuse "cannot read the file $file. \`chomp analyze POSITION --format lean > FILE.lean\` writes one."
done

find_or_install_lean
(cd "$library" && lake --quiet build Chomp:shared) ||
    refuse "the library in $library does not build. Undo any edit there, or delete its folder .lake."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for file; do
    prove "$file" || { echo "prove.sh: $file is NOT proved." >&2; exit 1; }
    echo "Lean accepts $file."
done
