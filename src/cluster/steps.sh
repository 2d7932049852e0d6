# What the jobs of this plan do. `chomp cluster` wrote this file.
# Every database on the shared file system uses a rollback journal, and chomp lets only one process write it.
# shellcheck shell=bash disable=SC1091,SC2154  # settings.sh and the job's script set the variables.

source ./scratch.sh || return

stop=  # "warning" once the time limit is near, or "cancelled"
child= # the chomp that is running

say() { printf '%s %s\n' "$(date -u +%Y-%m-%dT%H:%M:%SZ)" "$*" >&2; }
fail() { say "$*"; exit 1; }
halt() { [ -z "$stop" ] || [ -z "$child" ] || kill -TERM "$child" 2> /dev/null; }

trap 'stop=${stop:-warning}; halt' USR1
trap 'stop=cancelled; halt' TERM INT

# Runs chomp in the background, since bash hears no signal while a command runs in the foreground.
start() {
    [ -z "$stop" ] || return 3
    "$chomp" "$@" < /dev/null &
    child=$!
    halt
    return 0
}

# Returns its exit status. A signal ends a wait early, so it waits again.
finish() {
    local status
    while wait "$child"; status=$?; kill -0 "$child" 2> /dev/null; do :; done
    child=
    return "$status"
}

step() { start "$@" && finish; }

# Ends a job whose last step did not finish. The argument is "yes" if this attempt got anywhere.
give_up() {
    case $stop in
        "") fail "failed; mend the cause above, and run submit.sh again" ;;
        cancelled) say "stopped; submit.sh carries on from here"; exit 3 ;;
    esac
    [ "$1" = yes ] || fail "a whole time limit brought no progress; plan again with a longer --time-limit"
    say "the time limit is near; queueing this job again"
    scontrol requeue "$SLURM_JOB_ID" || fail "Slurm would not requeue this job; run submit.sh again"
    exit 0
}

# Below, a share of a search counts as a strip.
database_of() { if ((${#search[@]})); then echo "strips/$1.db"; else echo "strips/strip-${1%x*}.db"; fi; }

# Sets state and left, the positions that the strip's own database lacks.
look() {
    local line
    if ((${#search[@]})); then
        line=$("$chomp" cluster --dir . --list) || return
        line=$(awk -v share="$strip" '$1 == share' <<< "$line")
    else
        line=$("$chomp" cluster "$strip" --dir . --list) || return
    fi
    [ -n "$line" ] || fail "$strip is no longer in the plan"
    read -r _ state left <<< "$line"
}

solve() {
    if ((${#search[@]})); then
        step search "${hooks[@]}" --db "$own" --journal rollback --memory "$memory" "${threads[@]}"
        return
    fi
    salvage || return
    # Carry on from whatever one machine has done of this strip.
    if [ -s "$database" ]; then
        step merge "$database" --only-strip "${strip%x*}" --skip-overlap --db "$own" --journal rollback || return
    fi
    if ((${#scratch[@]})); then
        solve_on_scratch
    else
        step enumerate "$strip" --db "$own" --journal rollback --out "strips/$strip" --memory "$memory" "${threads[@]}"
    fi
}

# The report becomes the strip's marker only if the check passes.
verify() {
    local report=strips/$strip.report-$SLURM_JOB_ID began=strips/$strip.began-$SLURM_JOB_ID status
    touch "$began"
    step verify --db "$own" "${full[@]}" "${threads[@]}" > "$report"
    status=$?
    cat "$report"
    # A full check keeps its place with the database, and the next job goes on from there.
    if ((${#full[@]})) && [ -n "$(find "$own"* -newer "$began")" ]; then progress=yes; fi
    rm -f "$began"
    ((status == 0)) || { rm -f "$report"; return "$status"; }
    ((${#full[@]} == 0)) || touch "strips/$strip.proved"
    mv -f "$report" "strips/$strip.verified"
}

strip_job() {
    local strip=$1 own state left before progress=no
    own=$(database_of "$strip")
    look || give_up no
    say "job $SLURM_JOB_ID on $node: $strip is $state"
    sweep_scratch
    case $state in verified | merged) exit 0 ;; esac
    before=$left
    [ "$state" = unreadable ] || rm -f "strips/$strip.verified" "strips/$strip.proved"
    { [ "$state" = solved ] || solve; } && verify && sweep_scratch && exit 0
    if look && ((left < before)); then progress=yes; fi
    give_up "$progress"
}

merge_job() {
    local states strip state solver=enumerate missing='' progress=no
    sweep_scratch
    states=$("$chomp" cluster --dir . --list) || give_up no
    while read -r strip state _; do
        case $state in
            "" | merged) ;;
            verified)
                step merge "$(database_of "$strip")" --db "$database" --journal rollback "${merge_options[@]}" ||
                    give_up "$progress"
                progress=yes
                ;;
            *) missing+=" $strip" ;;
        esac
    done <<< "$states"
    [ -z "$missing" ] || fail "no tables yet, since these strips are not verified:$missing; run submit.sh again"
    # Nothing is left to solve. This derives the square, if there is one, and writes the tables.
    ((${#search[@]} == 0)) || solver=search
    step "$solver" "${region[@]}" "${search[@]}" --db "$database" --journal rollback --out "$out" --threads 1 ||
        give_up "$progress"
    touch ./done
}

# Only this process writes the database. It has srun start the tasks of each wave.
waves_job() {
    local began=logs/waves.began progress=no
    touch "$began"
    say "job $SLURM_JOB_ID on $node"
    step enumerate "${region[@]}" --results-only "$@" --work work --db "$database" --journal rollback --out "$out" \
        --memory "$memory" "${threads[@]}" && touch ./done && exit 0
    if [ -n "$(find work -name '*.index' -newer "$began" 2> /dev/null)" ]; then progress=yes; fi
    give_up "$progress"
}
