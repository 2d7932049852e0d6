#!/usr/bin/env python3
"""Runs a census through a real Slurm on this machine, and compares its tables with those of one run.

One job is cancelled midway and submitted again. Another reaches Slurm's warning signal and requeues itself.
The daemons listen on loopback only, keep their files in a temporary folder, and are stopped at the end.
It needs root and Debian's slurmctld, slurmd, slurm-client and munge, and takes about five minutes.
"""

import argparse
import contextlib
import json
import os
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

REGION = ["--max-squares", "300"]
CANCELLED, WARNED = "15x20", "14x21"

# These strips take under a second. While a strip has a marker, its solver runs for a moment every two seconds.
SLOWED = """#!/usr/bin/env bash
if [ "$1" = enumerate ] && [ -e {markers}/"$2" ]; then
    (while [ -e {markers}/"$2" ] && sleep 0.002 && kill -STOP $$; do sleep 2; kill -CONT $$; done) 2> /dev/null &
fi
exec {chomp} "$@"
"""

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
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000 TmpDisk=10000
PartitionName=check Nodes={host} Default=YES State=UP
"""


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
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
    """The id, state and name of each job."""
    return [line.split() for line in run("squeue", "--noheader", "--format", "%i %t %j").splitlines()]


@contextlib.contextmanager
def slurm(folder: Path) -> Iterator[None]:
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        ports = [server.getsockname()[1] for server in (one, other)]
    host = socket.gethostname().split(".")[0]
    (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder, host=host, ports=ports))
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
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
        wait_until(lambda: "idle" in subprocess.getoutput("sinfo --noheader --format %T"), "the node is idle")
        try:
            yield
        finally:
            if jobs := queue():
                run("scancel", *(job[0] for job in jobs))
                wait_until(lambda: not queue(), "the remaining jobs are cancelled")


def check(chomp: Path, folder: Path, options: list[str]) -> None:
    plan, markers, program = folder / "it's a plan", folder / "slowed", folder / "chomp"
    markers.mkdir()
    for strip in (CANCELLED, WARNED):
        (markers / strip).touch()
    program.write_text(SLOWED.format(markers=shlex.quote(str(markers)), chomp=shlex.quote(str(chomp))))
    program.chmod(0o755)
    places: list[str | Path] = ["--dir", plan, "--db", folder / "cluster.db", "--out", folder / "cluster"]
    limits = ["--cpus", "1", "--time-limit", "2m", "--memory", "2G", "--partition", "check"]
    run(chomp, "cluster", *REGION, *places, "--program", program, *limits, *options)

    def states() -> dict[str, str]:
        lines = map(json.loads, run(chomp, "status", "--dir", plan, "--format", "json").splitlines())
        return {f"{line['height']}x{line['width']}": line["state"] for line in lines}

    def log(job: str) -> str:
        return (plan / f"logs/{job}.log").read_text() if (plan / f"logs/{job}.log").exists() else ""

    def submit() -> list[str]:
        return [line.split(":")[0] for line in run(plan / "submit.sh").splitlines() if "submitted" in line]

    require(sorted(submit()) == sorted([*states(), "merge"]), f"{len(states())} strips and the merge are submitted")
    require(submit() == ["merge"], "submitting again queues no strip twice")
    wait_until(lambda: log(CANCELLED).count(" positions/s") >= 3, f"{CANCELLED} is under way")
    run("scancel", *(job[0] for job in queue() if job[2].endswith(CANCELLED)))
    wait_until(lambda: not any(job[2].endswith(CANCELLED) for job in queue()), f"{CANCELLED} is cancelled")
    (markers / CANCELLED).unlink()
    require(states()[CANCELLED] == "partial", f"{CANCELLED} has kept its work")

    wait_until(lambda: "queueing this job again" in log(WARNED), f"{WARNED} is warned, and requeues itself")
    (markers / WARNED).unlink()
    wait_until(lambda: not queue(), "the queue is empty")
    require(f"{WARNED} is partial" in log(WARNED), f"{WARNED} went on from its work")
    require([strip for strip, state in states().items() if state != "merged"] == [CANCELLED], "the rest is merged")
    require(not (folder / "cluster").exists(), "there are no tables while a strip is missing")

    require(submit() == [CANCELLED, "merge"], "submitting again queues only what is missing")
    wait_until(lambda: not queue(), "the queue is empty")
    require(set(states().values()) == {"merged"} and not submit(), "nothing is missing")
    run(chomp, "verify", "--db", folder / "cluster.db")
    run(chomp, "enumerate", *REGION, "--db", folder / "alone.db", "--out", folder / "alone")
    cluster, alone = ({f.name: f.read_bytes() for f in (folder / name).iterdir()} for name in ("cluster", "alone"))
    require(alone and cluster == alone, f"the {len(alone)} tables are byte for byte those of one machine")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_binary_option(parser)
    parser.add_argument("--scratch", action="store_true", help="solve on scratch, and merge summaries only")
    options = parser.parse_args()
    os.environ["PATH"] += ":/usr/sbin"
    if os.geteuid() != 0 or not all(map(shutil.which, ("munged", "slurmctld", "slurmd", "sbatch"))):
        sys.exit("run this as root, after `apt-get install slurmctld slurmd slurm-client munge`")
    folder = Path(tempfile.mkdtemp(prefix="chomp-slurm-"))
    folder.chmod(0o755)  # munged insists that anyone can reach its socket.
    print(f"The logs stay in {folder} if a check fails.", flush=True)
    with slurm(folder):
        check(options.chomp, folder, ["--scratch", f"{folder}/scratch", "--summary-only"] if options.scratch else [])
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
