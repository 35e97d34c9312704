"""A private two-node Slurm.

It has no authentication, so it lives in a network namespace of its own. It has a process namespace
too: when the first process there ends, so do the daemons and any rank that outlived its job.
"""

import os
import pwd
import re
import socket
import subprocess
import time
from pathlib import Path

PATIENCE = 240

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort=16817
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
# A requeued job waits for its credential to expire.
AuthInfo=cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/%n
TmpFS={folder}/%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
MessageTimeout=60
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
ReturnToService=2
KillWait=30
MinJobAge=3600
MaxArraySize=4
# Or the jobs would outrun a test that runs under nice.
PropagatePrioProcess=1
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port=16821 CPUs=64 RealMemory=16000
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port=16822 CPUs=64 RealMemory=16000
PartitionName=DEFAULT Nodes=n1,n2 MaxTime=60 State=UP
PartitionName=compute Default=YES PriorityTier=2 PreemptMode=OFF
PartitionName=preemptible PriorityTier=1
PartitionName=graceful PriorityTier=1 GraceTime=60
PartitionName=cancelling PriorityTier=1 PreemptMode=CANCEL
PartitionName=graceful-cancelling PriorityTier=1 PreemptMode=CANCEL GraceTime=60
PartitionName=hidden PriorityTier=2 PreemptMode=OFF Hidden=YES
PartitionName=node-limit PriorityTier=2 PreemptMode=OFF MaxMemPerNode=3000
PartitionName=cpu-limit PriorityTier=2 PreemptMode=OFF MaxMemPerCPU=100
"""

# Slurm cannot resolve 127.0.0.1 on a host whose only address it is, hence the veth pair.
# A user's daemons drop the capabilities that made the network, or no test could inspect a rank.
# The final cat ends with its pipe, and so with the test, however that ends.
FIRST_PROCESS = """
set -e
ip link set lo up
ip link add near type veth peer name far
ip address add 10.0.0.1/24 dev near
ip link set near up
ip link set far up
setpriv --ambient-caps=-all slurmctld -D -c >&2 &
setpriv --ambient-caps=-all slurmd -D -N n1 >&2 &
setpriv --ambient-caps=-all slurmd -D -N n2 >&2 &
echo started
cat
exit
"""


class Unavailable(Exception):
    """This machine cannot run the cluster."""


def wait_for(condition, what, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.4)
    return value


class Cluster:
    def __init__(self, folder):
        self.folder = Path(folder)
        for name in ("state", "n1", "n2"):
            (self.folder / name).mkdir()
        host = socket.gethostname().partition(".")[0]
        user = pwd.getpwuid(os.geteuid()).pw_name
        configuration = CONFIGURATION.format(host=host, user=user, folder=folder)
        (self.folder / "slurm.conf").write_text(configuration)
        inherited = re.compile("SLURM|SBATCH_|SQUEUE_|SCANCEL_|GAMECENSUS$")
        self.environment = {k: v for k, v in os.environ.items() if not inherited.match(k)} | {
            "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin",
            "SLURM_CONF": str(self.folder / "slurm.conf"),
            # The nodes share a host name, which misleads Open MPI's shared memory.
            "OMPI_MCA_btl": "self,tcp",
        }
        self.keeper = None

    def start(self):
        """Raises Unavailable unless a job can run. Call stop in either case."""
        log = self.folder / "daemons.log"
        # Daemons that took themselves for root would call setgroups, which a user's namespace bars.
        as_user = ["--map-current-user", "--keep-caps"] if os.geteuid() else []
        spaces = ["--net", "--pid", "--fork", "--kill-child", "--mount-proc", *as_user]
        try:
            with log.open("w") as errors:
                self.keeper = subprocess.Popen(
                    ["unshare", *spaces, "bash", "-c", FIRST_PROCESS],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    env=self.environment,
                )
            if not self.keeper.stdout.readline():
                raise OSError("cannot make the namespaces")
            wait_for(lambda: self._idle_nodes() == {"n1", "n2"}, "the nodes", 60)
            self.run("srun", "--nodes=2", "true", timeout=60)
        except (OSError, AssertionError, subprocess.TimeoutExpired) as fault:
            raise Unavailable(f"{fault}\n{log.read_text()[-2000:]}") from fault

    def stop(self):
        if self.keeper:
            self.keeper.communicate(timeout=60)

    def _idle_nodes(self):
        return set(self.run("sinfo", "-hN", "-t", "idle", "-o", "%N", status=None).stdout.split())

    def run(self, *words, status=0, cwd=None, timeout=PATIENCE, **variables):
        """Runs a command inside the cluster, and asserts its exit status unless that is None."""
        spaces = f"/proc/{self.keeper.pid}/ns"
        enter = [f"--net={spaces}/net", f"--mount={spaces}/mnt", f"--pid={spaces}/pid_for_children"]
        if os.geteuid():
            enter += [f"--user={spaces}/user", "--preserve-credentials"]
        done = subprocess.run(
            ["nsenter", *enter, "env", "-C", cwd or self.folder, *map(str, words)],
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )
        assert status in (None, done.returncode), f"{words}: exit {done.returncode}: {done.stderr}"
        return done

    def states(self, job):
        """The state of a job, or of each task of an array."""
        return self.run("squeue", "-hr", "-t", "all", "-j", job, "-o", "%T").stdout.split()

    def field(self, job, name):
        record = self.run("scontrol", "show", "job", job).stdout
        return re.search(rf"(?:^|\s){name}=(\S*)", record)[1]

    def outcome(self, job):
        """Waits for a job to end, and returns its state; for an array, each that occurs."""

        def ended():
            states = set(self.states(job))
            return not states & {"PENDING", "CONFIGURING", "RUNNING", "COMPLETING"} and states

        return " ".join(sorted(wait_for(ended, f"the end of job {job}")))
