# What the jobs of this plan do. `chomp cluster` wrote this file, and will overwrite it.
# Every database on the shared file system uses a rollback journal, and chomp lets only one process write it.
# shellcheck shell=bash disable=SC2154  # settings.sh and the job's script set the variables.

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

database_of() { echo "strips/strip-${1%x*}.db"; }

# Sets state and left, the positions that the strip's own database lacks.
look() {
    local line
    line=$("$chomp" cluster "$strip" --dir . --list) || return
    [ -n "$line" ] || fail "$strip is no longer in the plan"
    read -r _ state left <<< "$line"
}

copy_back() { "$chomp" merge "$work/strip.db" --db "$own" --journal rollback --skip-overlap; }

# A merge is atomic, takes only what is new, and can read a database that is being written.
solve_on_scratch() {
    local work status next=$((SECONDS + copy_every))
    [ -z "$scratch_variable" ] || scratch=${!scratch_variable}
    [ -n "$scratch" ] || fail "\$$scratch_variable is not set on this node; plan again with another --scratch"
    mkdir -p -- "$scratch" && work=$(mktemp -d -- "$scratch/chomp-XXXXXXXX") || return
    { [ ! -s "$own" ] || step merge "$own" --db "$work/strip.db"; } &&
        start enumerate "$strip" --db "$work/strip.db" --out "$work" --memory "$memory" "${threads[@]}" && {
        while kill -0 "$child" 2> /dev/null; do
            sleep 0.5
            if [ -z "$stop" ] && ((SECONDS >= next)); then
                copy_back
                next=$((SECONDS + copy_every))
            fi
        done
        finish
    }
    status=$?
    if [ -s "$work/strip.db" ] && ! copy_back; then
        fail "could not copy back; the work is kept in $work/strip.db on $(hostname)"
    fi
    rm -rf -- "$work"
    return "$status"
}

solve() {
    # Carry on from whatever one machine has done of this strip.
    if [ -s "$database" ]; then
        step merge "$database" --only-strip "${strip%x*}" --skip-overlap --db "$own" --journal rollback || return
    fi
    if [ -n "$scratch$scratch_variable" ]; then
        solve_on_scratch
    else
        step enumerate "$strip" --db "$own" --journal rollback --out "strips/$strip" --memory "$memory" "${threads[@]}"
    fi
}

# The report becomes the strip's marker only if the check passes.
verify() {
    local report=strips/$strip.report-$SLURM_JOB_ID status
    step verify --db "$own" "${threads[@]}" > "$report"
    status=$?
    cat "$report"
    if ((status == 0)); then mv -f "$report" "strips/$strip.verified"; else rm -f "$report" && return "$status"; fi
}

strip_job() {
    local strip=$1 own state left before
    own=$(database_of "$strip")
    look || give_up no
    say "job $SLURM_JOB_ID on $(hostname): $strip is $state"
    case $state in verified | merged) exit 0 ;; esac
    before=$left
    [ "$state" = unreadable ] || rm -f "strips/$strip.verified"
    { [ "$state" = solved ] || solve; } && verify && exit 0
    if look && ((left < before)); then give_up yes; else give_up no; fi
}

merge_job() {
    local states strip state missing='' progress=no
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
    step enumerate "${region[@]}" --db "$database" --journal rollback --out "$out" --threads 1 || give_up "$progress"
    touch ./done
}
