#!/usr/bin/env python3
"""Runs a census through a real Slurm on this machine, and compares its tables with those of one run.

One job is cancelled midway, and one is killed outright; both are submitted again. Another reaches Slurm's warning
signal and requeues itself. The user is `nobody`, the partition is hidden, and the shell's variables mislead Slurm.
It needs root and Debian's slurmctld, slurmd, slurm-client and munge, and takes about four minutes.
"""

import argparse
import json
import shlex
import shutil
from pathlib import Path

from harness import add_binary_option
from local_slurm import USER, queue, require, run, slurm, wait_until, write_program

REGION = ["--max-squares", "60"]
CANCELLED, WARNED, KILLED = "6x10", "5x12", "4x15"

# These strips take no time. So while one has a marker, its solver does a part of it, and then waits for a signal.
HALTING = """#!/usr/bin/env bash
[ -z "$SLURM_JOB_ID" ] || env > {home}/variables/"$SLURM_JOB_ID"
[ "$1" = enumerate ] && [ -e {home}/markers/"$2" ] || exec {chomp} "$@"
{chomp} enumerate "${{2%x*}}x8" "${{@:3}}"
trap 'exit 3' TERM
[ "$2" != {killed} ] || exec kill -KILL $PPID
echo "waiting for a signal"
while sleep 0.5; do :; done
exit 3
"""

MISLEADING = {
    "CHOMP_DB": "/nowhere/chomp.db",
    "CHOMP_KERNEL": "portable",
    "SBATCH_PARTITION": "other",
    "SBATCH_TIMELIMIT": "60",
    "SBATCH_SIGNAL": "B:USR2@1",
    "SBATCH_OUTPUT": "/dev/null",
    "SQUEUE_PARTITION": "other",
    "SQUEUE_STATES": "SUSPENDED",
    "SCANCEL_PARTITION": "other",
}


def check(binary: Path, folder: Path, *, on_scratch: bool, in_full: bool) -> None:
    plan, markers, disk, program = folder / "it's a plan", folder / "markers", folder / "disk", folder / "halting"
    run("mkdir", markers, disk, folder / "variables")
    for strip in (CANCELLED, WARNED, KILLED):
        (markers / strip).touch()
    chomp = Path(shutil.copy(binary, folder / "chomp"))  # The user may not be able to reach the original.
    write_program(program, HALTING.format(home=shlex.quote(str(folder)), chomp=shlex.quote(str(chomp)), killed=KILLED))
    options = ["--scratch", "$TMPDIR/$USER/${SLURM_JOB_ID}", "--summary-only"] if on_scratch else []
    options += ["--full", "all"] if in_full else []
    misleading = MISLEADING | {"TMPDIR": str(folder / "login")}
    places: list[str | Path] = ["--dir", plan, "--db", folder / "cluster.db", "--out", folder / "cluster"]
    limits = ["--cpus", "1", "--time-limit", "2m", "--memory", "2G", "--partition", "check"]
    run(chomp, "cluster", *REGION, *places, "--program", program, *limits, *options)

    def states() -> dict[str, str]:
        lines = map(json.loads, run(chomp, "status", "--dir", plan, "--format", "json").splitlines())
        return {f"{line['height']}x{line['width']}": line["state"] for line in lines}

    def log(job: str) -> str:
        return (plan / f"logs/{job}.log").read_text() if (plan / f"logs/{job}.log").exists() else ""

    def submit() -> list[str]:
        lines = run(plan / "submit.sh", variables=misleading).splitlines()
        return [line.split(":")[0] for line in lines if "submitted" in line]

    def jobs(name: str) -> list[str]:
        return [job[0] for job in queue() if job[2].endswith(f"-{name}")]

    require(sorted(submit()) == sorted([*states(), "merge"]), f"{len(states())} strips and the merge are submitted")
    require({job[3] for job in queue()} == {"check"}, "--partition beats SBATCH_PARTITION")
    # The strips that wait for a signal are surely still in the queue.
    require(not {CANCELLED, WARNED} & set(submit()), "submitting again queues no strip twice")
    require(len(jobs("merge")) == 1, "the new merge job takes the place of the old one")
    wait_until(lambda: "waiting for a signal" in log(CANCELLED), f"{CANCELLED} is under way")
    if on_scratch:
        own = disk / USER.pw_name / jobs(CANCELLED)[0]
        require(list(own.glob("chomp-*/strip.db")), "the variables of --scratch are those of the node")
        wait_until(lambda: states()[CANCELLED] == "partial", f"{CANCELLED} is copied back while it runs")
    run("scancel", *jobs(CANCELLED))
    wait_until(lambda: not jobs(CANCELLED), f"{CANCELLED} is cancelled")
    (markers / CANCELLED).unlink()
    require(states()[CANCELLED] == "partial", f"{CANCELLED} has kept its work")

    wait_until(lambda: "queueing this job again" in log(WARNED), f"{WARNED} is warned, and requeues itself")
    (markers / WARNED).unlink()
    wait_until(lambda: not queue(), "the queue is empty")
    (markers / KILLED).unlink()
    require(f"{WARNED} is partial" in log(WARNED), f"{WARNED} went on from its work")
    missing = {strip for strip, state in states().items() if state != "merged"}
    require(missing == {CANCELLED, KILLED}, "the rest is merged")
    require(not (folder / "cluster").exists(), "there are no tables while a strip is missing")
    if on_scratch:
        require(len(list(disk.glob("*/*/chomp-*"))) == 1, f"only {KILLED}, which was killed, left its scratch folder")

    require(sorted(submit()) == sorted([*missing, "merge"]), "submitting again queues only what is missing")
    wait_until(lambda: not queue(), "the queue is empty")
    require(set(states().values()) == {"merged"} and not submit(), "nothing is missing")
    if on_scratch:
        require("took in the work" in log(KILLED), f"{KILLED} went on from the folder of its killed job")
        require(not list(disk.glob("*/*")), "nothing is left on scratch")
    if in_full:
        require(len(list(plan.glob("strips/*.proved"))) == len(states()), "every strip is checked in full")
    seen = {line for job in (folder / "variables").iterdir() for line in job.read_text().splitlines()}
    reached = {name for name, value in misleading.items() if f"{name}={value}" in seen}
    require(f"TMPDIR={disk}" in seen and not reached, "no misleading variable of the submitter reached a job")
    run(chomp, "verify", "--db", folder / "cluster.db")
    run(chomp, "enumerate", *REGION, "--db", folder / "alone.db", "--out", folder / "alone")
    cluster, alone = ({f.name: f.read_bytes() for f in (folder / name).iterdir()} for name in ("cluster", "alone"))
    require(alone and cluster == alone, f"the {len(alone)} tables are byte for byte those of one machine")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_binary_option(parser)
    parser.add_argument("--scratch", action="store_true", help="solve on scratch, and merge summaries only")
    parser.add_argument("--full", action="store_true", help="have the jobs check every position")
    options = parser.parse_args()
    with slurm([[0, 1]]) as folder:
        check(options.chomp, folder, on_scratch=options.scratch, in_full=options.full)


if __name__ == "__main__":
    main()
