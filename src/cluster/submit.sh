#!/usr/bin/env bash
# Submits the jobs of this plan that are neither finished nor queued. It is safe to run at any time.
# `chomp cluster` wrote this file.
# shellcheck disable=SC1091,SC2154  # settings.sh sets the variables.
set -e
CDPATH='' cd -P -- "$(dirname -- "$0")"
source ./settings.sh

# Variables of this shell would reach the jobs, or narrow what squeue and scancel see.
unset TMPDIR TMP TEMP SQLITE_TMPDIR HOSTNAME "${!CHOMP_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
# These would beat the #SBATCH lines. Others, such as a site's SBATCH_QOS, still apply.
for name in "${overruled[@]}"; do
    [ -z "${!name}" ] || echo "ignoring $name, since the plan decides that" >&2
    unset "$name"
done
# squeue and scancel must ask the cluster that sbatch submits to.
[ -z "$SBATCH_CLUSTERS" ] || export SLURM_CLUSTERS=$SBATCH_CLUSTERS
for option in "${sbatch_options[@]}"; do
    case $option in
        --cluster=* | --clusters=*) export SLURM_CLUSTERS=${option#*=} ;;
        -M?*) export SLURM_CLUSTERS=${option#-M} ;;
    esac
done

# Job names start so, to tell this plan's jobs from any others.
prefix=chomp-$(pwd | cksum | cut -c 1-6 | tr -dc 0-9)

# The queue comes first: a job that leaves it meanwhile shows in the states.
# It takes in hidden partitions and suspended jobs, and leaves out the jobs that have ended.
queue=$(squeue --all --states all --noheader --user "$(id -un)" --format '%i %t %j')
queue=$(awk '$2 !~ /^(BF|CA|CD|DL|F|NF|OOM|PR|RV|TO)$/' <<< "$queue")
states=$("$chomp" cluster --dir . --list)

# Prints ":ID" for each job of this name, leaving out those in the state named second.
ids() { awk -v name="$prefix-$1" -v but="$2" '$3 == name && $2 != but { printf ":%s", $1 }' <<< "$queue"; }
state_of() { awk -v strip="$1" '$1 == strip { print $2 }' <<< "$states"; }

# Submits the named job to run after the jobs ":ID:ID...", however they end, and sets id.
submit() {
    id=$(sbatch --parsable ${2:+"--dependency=afterany$2"} "${sbatch_options[@]}" --job-name "$prefix-$1" "jobs/$1.sbatch")
    id=${id%%;*}
    echo "$1: submitted as job $id"
}

if [ -e ./done ] && [ -d "$out" ] && ! awk 'NF && $2 != "merged"' <<< "$states" | grep -q .; then
    echo "Nothing is missing. The tables are in $out."
    for link in strips/*.scratch-*; do
        [ ! -L "$link" ] || echo "A killed job left $(readlink -- "$link") on ${link#*-on-}; it may be deleted."
    done
    exit 0
fi
rm -f ./done

# Byte 18 of an SQLite file is 2 if it has a write-ahead log, which nodes cannot share.
if [ -s "$database" ] && (($(od -An -j 18 -N 1 -t u1 "$database") == 2)); then
    "$chomp" merge "$database" --db "$database" --journal rollback > /dev/null 2>&1 || {
        echo "cannot give $database a rollback journal; stop the programs that have it open" >&2
        exit 1
    }
    echo "$database now has a rollback journal, which is safe on a shared file system"
fi

if [ "$last_job" = waves ]; then
    if [ -n "$(ids waves CG)" ]; then echo "waves: already in the queue"; else submit waves "$(ids waves)"; fi
    exit 0
fi

ahead=() # the jobs in each lane
for at in "${!strips[@]}"; do
    ahead[lanes[at]]+=$(ids "${strips[at]}")
done
for at in "${!strips[@]}"; do
    strip=${strips[at]}
    state=$(state_of "$strip")
    if [ "$state" = verified ] || [ "$state" = merged ]; then
        echo "$strip: $state"
    elif [ -n "$(ids "$strip" CG)" ]; then # A job that is completing will do no more.
        echo "$strip: already in the queue"
    else
        submit "$strip" "${ahead[lanes[at]]}"
        ahead[lanes[at]]+=:$id
    fi
done

# A merge job that is still waiting does not know of the new jobs, so a new one takes its place.
[ -z "$(ids merge)" ] || scancel --user "$(id -un)" --name "$prefix-merge" --state PENDING
submit merge "$(printf %s "${ahead[@]}")$(ids merge)"
