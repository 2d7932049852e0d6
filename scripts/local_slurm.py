"""A real Slurm on this machine, for a user who is not root.

The daemons listen on loopback only, keep their files in a temporary folder, and are stopped at the end.
It needs root and Debian's slurmctld, slurmd, slurm-client and munge.
"""

import contextlib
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

# Root would see hidden partitions anyway.
USER = pwd.getpwnam("nobody")

# Gives each job the node's own TMPDIR, unless it has brought one along, and notes the process of each task.
TASK_PROLOG = """#!/bin/sh
[ "${{TMPDIR:-/tmp}}" != /tmp ] || echo "export TMPDIR={folder}/home/disk"
echo "$SLURM_TASK_PID" > {folder}/home/task-"$SLURM_PROCID"
"""

NODE = (
    "NodeName=node{number} NodeHostname={host} NodeAddr=127.0.0.1 Port={port} CPUs={cpus} RealMemory=8000 TmpDisk=10000"
)
CONFIGURATION = """ClusterName=check
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket,cred_expire=10
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog={folder}/task-prolog
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
{nodes}
PartitionName=check Nodes=ALL Hidden=YES State=UP
PartitionName=other Nodes=ALL Default=YES State=DOWN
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
def daemons(folder: Path, nodes: list[list[int]]) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(len(nodes) + 1)]
        *ports, port = [server.getsockname()[1] for server in servers]
    host = socket.gethostname().split(".")[0]
    lines = [NODE.format(number=at, host=host, port=ports[at], cpus=len(cores)) for at, cores in enumerate(nodes)]
    (folder / "slurm.conf").write_text(
        CONFIGURATION.format(folder=folder, host=host, port=port, nodes="\n".join(lines))
    )
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    write_program(folder / "task-prolog", TASK_PROLOG.format(folder=folder))
    (folder / "munge.key").touch(0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    munge_files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
    with contextlib.ExitStack() as stack:

        def start(*command: str) -> None:
            log = stack.enter_context((folder / "daemons.log").open("a"))
            stack.callback(stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log)).terminate)

        start("munged", "--foreground", f"--socket={folder}/munge.socket", *munge_files)
        wait_until((folder / "munge.socket").exists, "munged is up")
        start("slurmctld", "-D")
        for at, cores in enumerate(nodes):
            start("taskset", "--cpu-list", ",".join(map(str, cores)), "slurmd", "-D", "-N", f"node{at}")
        states = "sinfo --all --noheader --format %T"
        wait_until(lambda: subprocess.getoutput(states) == "idle", "the nodes are idle")
        try:
            yield
        finally:
            if jobs := queue():
                run("scancel", *(job[0] for job in jobs))
                wait_until(lambda: not queue(), "the remaining jobs are cancelled")


@contextlib.contextmanager
def slurm(nodes: list[list[int]]) -> Iterator[Path]:
    """Each node has these cores. It gives a folder that is the user's."""
    os.environ["PATH"] += ":/usr/sbin"
    if os.geteuid() != 0 or not all(map(shutil.which, ("munged", "slurmctld", "slurmd", "sbatch"))):
        sys.exit("run this as root, after `apt-get install slurmctld slurmd slurm-client munge`")
    folder = Path(tempfile.mkdtemp(prefix="chomp-slurm-"))
    folder.chmod(0o755)  # munged insists that anyone can reach its socket.
    print(f"The logs stay in {folder} if a check fails.", flush=True)
    (folder / "home").mkdir()
    os.chown(folder / "home", USER.pw_uid, USER.pw_gid)
    with daemons(folder, nodes):
        yield folder / "home"
    shutil.rmtree(folder)
