# How a job solves on its node's own disk. `chomp cluster` wrote this file.
# While a folder there exists, a link in strips/ points to it, so that a later job finds what a killed one left.
# shellcheck shell=bash disable=SC2154  # settings.sh, steps.sh and the job's script set the variables.

node=${SLURMD_NODENAME:-$(hostname)}

# Sets place. The pieces of scratch are text and names of variables in turns, and no part of them is run.
expand_scratch() {
    local at name
    place=
    for at in "${!scratch[@]}"; do
        name=${scratch[at]}
        if ((at % 2 == 0)); then
            place+=$name
        else
            [ -n "${!name}" ] || fail "\$$name is not set on this node; plan again with another --scratch"
            place+=${!name}
        fi
    done
    [[ $place = /* ]] || fail "the scratch folder $place is not an absolute path; plan again with another --scratch"
}

# Sets work and link. The lock on descriptor 9 says that the folder is in use, and ends with the job.
make_work_folder() {
    local place is_new
    expand_scratch
    [ -d "$place" ] || is_new=yes
    mkdir -p -- "$place" && work=$(mktemp -d -- "$place/chomp-XXXXXXXX") && exec 9> "$work/in-use" || return
    flock 9
    if [ -n "$is_new" ] && [[ ${place%/} = */*"$SLURM_JOB_ID" ]]; then touch "$work/made-its-parent"; fi
    link=${own%.db}.scratch-${work##*-}-on-$node
    ln -s -- "$work" "$link"
}

# Removes the folder behind a link, then the link. A parent that was made for one job goes too.
remove_work_folder() {
    local folder parent
    folder=$(readlink -- "$1")
    [[ ${folder##*/} = chomp-???????? ]] || return
    [ ! -e "$folder/made-its-parent" ] || parent=${folder%/*}
    rm -rf -- "$folder" && rm -f -- "$1"
    [ -z "$parent" ] || rmdir -- "$parent" 2> /dev/null
    return 0
}

# Whether a link is to a folder on this node that no job is using.
is_abandoned() {
    [ -L "$1" ] && [[ $1 = *.scratch-????????-on-"$node" ]] && { [ ! -e "$1/in-use" ] || flock -n "$1/in-use" true; }
}

# Takes in what killed jobs of this strip left on this node.
salvage() {
    local link
    for link in "${own%.db}".scratch-*; do
        if ! is_abandoned "$link"; then
            [ ! -L "$link" ] || say "another job's work is in $(readlink -- "$link") on ${link#*-on-}"
        elif [ ! -s "$link/strip.db" ]; then
            remove_work_folder "$link"
        elif step merge "$link/strip.db" --db "$own" --journal rollback --skip-overlap; then
            say "took in the work that a killed job left in $(readlink -- "$link")"
            remove_work_folder "$link"
        else
            [ -z "$stop" ] || return 3
            say "cannot use the work in $(readlink -- "$link"); it is kept until the strip is verified"
        fi
    done
    return 0
}

# Removes from this node what killed jobs left of the strips that need it no more.
sweep_scratch() {
    local name state link
    compgen -G 'strips/*.scratch-*' > /dev/null || return 0
    while read -r name state _; do
        [ "$state" = verified ] || [ "$state" = merged ] || continue
        for link in "strips/strip-${name%x*}".scratch-*; do
            if is_abandoned "$link"; then remove_work_folder "$link"; fi
        done
    done <<< "$("$chomp" cluster --dir . --list)"
}

# A merge is atomic, takes only what is new, and can read a database that is being written.
copy_back() { "$chomp" merge "$work/strip.db" --db "$own" --journal rollback --skip-overlap; }

# Copies back until the solver ends. At the warning one copy may be under way and one more is due, and both must end
# in time. So the solver may get only as far ahead as a copy of copy_every seconds takes in, and is paused beyond that.
# Times are in ticks of a quarter second.
copy_while_solving() {
    local most=$((copy_every * 4)) ahead=0 copier='' copied took is_paused=''
    local allowed=$(((most + 3) / 4)) # until a copy has been timed
    while kill -0 "$child" 2> /dev/null; do
        sleep 0.25
        [ -n "$is_paused" ] || ((ahead += 1))
        if [ -n "$copier" ] && ((took += 1)) && ! kill -0 "$copier" 2> /dev/null; then
            copier=
            allowed=$((copied * most / took))
            allowed=$((allowed < 1 ? 1 : allowed > most ? most : allowed))
        fi
        if [ -n "$stop" ] || ((ahead < allowed)); then
            [ -z "$is_paused" ] || kill -CONT "$child" 2> /dev/null
            is_paused=
        elif [ -n "$copier" ]; then
            kill -STOP "$child" 2> /dev/null
            is_paused=yes
        else
            copy_back > /dev/null &
            copier=$! copied=$ahead ahead=0 took=0
        fi
    done
    while [ -n "$copier" ] && kill -0 "$copier" 2> /dev/null; do sleep 0.1; done
}

solve_on_scratch() {
    local work link status
    make_work_folder || return
    { [ ! -s "$own" ] || step merge "$own" --db "$work/strip.db"; } &&
        start enumerate "$strip" --db "$work/strip.db" --out "$work" --memory "$memory" "${threads[@]}" && {
        copy_while_solving
        finish
    }
    status=$?
    if [ -s "$work/strip.db" ] && ! copy_back; then
        fail "could not copy back; the work is kept in $work/strip.db on $node, where the next job takes it in"
    fi
    exec 9>&-
    remove_work_folder "$link"
    return "$status"
}
