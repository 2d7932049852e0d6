#!/usr/bin/env python3
"""Runs a census through a real Slurm on this machine, and compares its tables with those of one run.

One job is cancelled midway, and one is killed outright; both are submitted again. Another reaches Slurm's warning
signal and requeues itself. The user is `nobody`, the partition is hidden, and the shell's variables mislead Slurm.
The daemons listen on loopback only, keep their files in a temporary folder, and are stopped at the end.
It needs root and Debian's slurmctld, slurmd, slurm-client and munge, and takes about four minutes.
"""

import argparse
import contextlib
import json
import os
import pwd
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import add_binary_option

REGION = ["--max-squares", "60"]
CANCELLED, WARNED, KILLED = "6x10", "5x12", "4x15"
# Root would see hidden partitions anyway.
USER = pwd.getpwnam("nobody")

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

# Gives each job the node's own TMPDIR, unless it has brought one along.
TASK_PROLOG = """#!/bin/sh
[ "${{TMPDIR:-/tmp}}" != /tmp ] || echo "export TMPDIR={folder}/home/disk"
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

CONFIGURATION = """ClusterName=check
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket,cred_expire=10
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog={folder}/task-prolog
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000 TmpDisk=10000
PartitionName=check Nodes={host} Hidden=YES State=UP
PartitionName=other Nodes={host} Default=YES State=DOWN
"""


def run(*command: str | Path, variables: dict[str, str] | None = None) -> str:
    own = {"USER": USER.pw_name, "PATH": os.environ["PATH"], "SLURM_CONF": os.environ["SLURM_CONF"]}
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
        cwd="/",
        env=own | (variables or {}),
        user=USER.pw_uid,
        group=USER.pw_gid,
        extra_groups=[],
    )
    if done.returncode != 0:
        sys.exit(f"`{shlex.join(map(str, command))}` exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def require(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


def wait_until(holds: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 600
    while not (held := holds()) and time.monotonic() < deadline:
        time.sleep(0.5)
    require(held, what)


def queue() -> list[list[str]]:
    """The id, state, name and partition of each job."""
    return [line.split() for line in run("squeue", "--all", "--noheader", "--format", "%i %t %j %P").splitlines()]


def write_program(path: Path, text: str) -> None:
    path.write_text(text)
    path.chmod(0o755)


@contextlib.contextmanager
def slurm(folder: Path) -> Iterator[None]:
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        ports = [server.getsockname()[1] for server in (one, other)]
    host = socket.gethostname().split(".")[0]
    (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder, host=host, ports=ports))
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    write_program(folder / "task-prolog", TASK_PROLOG.format(folder=folder))
    (folder / "munge.key").touch(0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    munge_files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
    with contextlib.ExitStack() as stack:

        def start(*command: str) -> None:
            log = stack.enter_context((folder / f"{command[0]}.log").open("w"))
            stack.callback(stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log)).terminate)

        start("munged", "--foreground", f"--socket={folder}/munge.socket", *munge_files)
        wait_until((folder / "munge.socket").exists, "munged is up")
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_until(lambda: "idle" in subprocess.getoutput("sinfo --all --noheader --format %T"), "the node is idle")
        try:
            yield
        finally:
            if jobs := queue():
                run("scancel", *(job[0] for job in jobs))
                wait_until(lambda: not queue(), "the remaining jobs are cancelled")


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
    os.environ["PATH"] += ":/usr/sbin"
    if os.geteuid() != 0 or not all(map(shutil.which, ("munged", "slurmctld", "slurmd", "sbatch"))):
        sys.exit("run this as root, after `apt-get install slurmctld slurmd slurm-client munge`")
    folder = Path(tempfile.mkdtemp(prefix="chomp-slurm-"))
    folder.chmod(0o755)  # munged insists that anyone can reach its socket.
    print(f"The logs stay in {folder} if a check fails.", flush=True)
    (folder / "home").mkdir()
    os.chown(folder / "home", USER.pw_uid, USER.pw_gid)
    with slurm(folder):
        check(options.chomp, folder / "home", on_scratch=options.scratch, in_full=options.full)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
