"""submit and the batch script, on a real Slurm.

Most of the time goes in waiting for Slurm, so the scenarios run side by side. To be stopped at a
known point without racing the clock, an attempt is made slow with the reference kernel, and is
interrupted once it has a checkpoint; the attempt after it is quick.
"""

import os
import shlex
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import h5py
import pytest

import openmpi5
from harness import PROGRAM, ROOT, rows
from slurm_cluster import Cluster, Unavailable, wait_for

SCRIPT = ROOT / "slurm" / "job.sbatch"
JOB = "kind: perft\ndepth: 6\nunits: 400\nthreads: 1\nmemory: 64M\ncheckpoint-every: 0.2s\n"
NODES = "119060324"  # at depth 6, from https://oeis.org/A048987
SLOW = 'set -- "$@" --kernel reference'
SLOW_AT_FIRST = f"((SLURM_RESTART_COUNT)) || {SLOW}"
SLOW_FIRST_LINK = f"[[ $* == *--link=1/* ]] && {SLOW}"
NODE_IN_USE = {"n1": threading.Lock(), "n2": threading.Lock()}

SCENARIOS = {}


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


class User:
    """Somebody with a folder on the cluster, and job.yaml in it."""

    def __init__(self, cluster, folder):
        self.cluster, self.folder = cluster, folder
        folder.mkdir()
        (folder / "job.yaml").write_text(JOB)

    def run(self, *words, **options):
        return self.cluster.run(*words, cwd=self.folder, **options)

    def submit(self, *words, before=None, **options):
        """Returns the jobs' ids. `before` is shell code for a site script."""
        script = []
        if before:
            text = f"#!/bin/bash\n{before}\nsource {shlex.quote(str(SCRIPT))}\n"
            (self.folder / "site.sbatch").write_text(text)
            script = ["--script", "site.sbatch"]
        return self.run(PROGRAM, "submit", "job.yaml", *script, *words, **options).stdout.split()

    def sbatch(self, *words, **options):
        return self.run("sbatch", "--parsable", *words, **options).stdout.strip()

    def stand_in(self, name, code):
        """Returns shell code that puts a script on PATH in place of a command."""
        (self.folder / name).write_text(f"#!/bin/bash\n{code}\n")
        (self.folder / name).chmod(0o755)
        return f"PATH={shlex.quote(str(self.folder))}:$PATH"

    def log(self, name="job.log"):
        return (self.folder / name).read_text()

    def units_done(self, file="job.h5"):
        if not (self.folder / file).exists():
            return 0
        return int(rows("status", self.folder / file)[0]["units_done"])

    def wait_for_progress(self, file="job.h5"):
        wait_for(lambda: self.units_done(file), f"a checkpoint of {file}")

    def warn(self, job):
        """Does what Slurm does when the time limit is near."""
        self.run("scancel", "--batch", "--signal=USR1", job)

    def pid_of(self, rank):
        for pid in self.run("pgrep", "--full", f"^{PROGRAM} run {self.folder}/").stdout.split():
            environment = self.run("cat", f"/proc/{pid}/environ", status=None).stdout
            if f"PMIX_RANK={rank}" in environment.split("\0"):
                return pid
        raise LookupError(f"rank {rank} is not running")

    def signal_rank(self, rank, name):
        self.run("kill", f"-{name}", self.pid_of(rank))

    def crash_node_of(self, rank):
        """Kills the rank together with the daemon that mpirun has on its node."""
        pid = self.pid_of(rank)
        self.run("kill", "-KILL", self.run("ps", "-o", "ppid=", pid).stdout.strip(), pid)

    def expect(self, state, *jobs):
        assert [self.cluster.outcome(job) for job in jobs] == [state] * len(jobs)

    def restarts(self, job):
        return int(self.cluster.field(job, "Restarts"))

    def expect_result(self, file="job.h5", ranks=None):
        """`ranks` lists those of each attempt, every one of which must have left units."""
        assert rows("export", self.folder / file)[6]["nodes"] == NODES
        if ranks:
            with h5py.File(self.folder / file) as result:
                assert list(result["attempts/ranks"]) == ranks
                assert set(result["units/attempt"][:]) == set(range(len(ranks)))


def site_example(user, name):
    """Submits with an example as it stands, in a home folder that has what it expects."""
    (user.folder / "gamecensus").symlink_to(ROOT)
    text = (ROOT / "slurm" / "sites" / name).read_text()
    first, last = text.rstrip().rsplit("\n", 1)
    path = f"PATH={shlex.quote(user.cluster.environment['PATH'])}"
    first = first.replace("\nmodule ", f"\n{path}\necho module ", 1)
    (user.folder / name).write_text(f"{first}\n{SLOW_AT_FIRST}\n{last}\n")
    options = ["--nodes", 2, "--time", "30m", "--script", name, "--", "--partition=compute"]
    (job,) = user.submit(*options, HOME=str(user.folder))
    user.wait_for_progress()
    user.warn(job)
    user.expect("COMPLETED", job)
    assert user.restarts(job) == 1
    user.expect_result(ranks=[2, 2])
    log = user.log()
    assert log.index("attempt 1 ") < log.index("requeueing") < log.index("attempt 2 ")
    assert "module " in log and NODES in log


@scenario
def requeue_under_srun(user):
    site_example(user, "srun.sbatch")


@scenario
def requeue_under_mpirun(user):
    site_example(user, "mpirun.sbatch")


@scenario
def stop_ahead_of_the_time_limit_with_no_signal(user):
    shorten = 'scontrol update job "$SLURM_JOB_ID" EndTime=now+8; unset SLURM_JOB_END_TIME'
    before = f"((SLURM_RESTART_COUNT)) || {{ {shorten}; {SLOW}; }}"
    (job,) = user.submit("--depth", 7, "--units", 5000, "--", "--signal=B:URG@1", before=before)
    user.expect("COMPLETED", job)
    assert "ahead of Slurm's time limit" in user.log()
    user.expect_result(ranks=[1, 1])


@scenario
def chain(user):
    jobs = user.submit("--chain", 3, before=SLOW_FIRST_LINK)
    assert len(jobs) == 3
    user.wait_for_progress()
    user.warn(jobs[0])
    user.expect("COMPLETED", *jobs)
    assert [user.restarts(job) for job in jobs] == [0, 0, 0]
    user.expect_result(ranks=[1, 1])


@scenario
def chain_that_is_too_short(user):
    job, check = user.submit("--chain", 1, "--verify", 1, "--kernel", "reference")
    user.wait_for_progress()
    user.warn(job)
    user.expect("FAILED", job)
    user.expect("CANCELLED", check)
    assert user.cluster.field(job, "ExitCode") == "75:0"
    assert "submit it again" in user.log()
    user.expect("COMPLETED", *user.submit())
    user.expect_result(ranks=[1, 1])


@scenario
def array_with_merge_and_check(user):
    # The last task is the one whose id is also the array's.
    before = f"[[ $SLURM_ARRAY_TASK_ID == 2 ]] && {{ {SLOW_AT_FIRST}; }}"
    array, merge, check = user.submit("--shards", 3, "--verify", 1, before=before)
    (user.folder / "job.yaml").write_text("kind: mirror\ndepth: 2\n")
    user.wait_for_progress("job.2-of-3.h5")
    user.warn(f"{array}_2")
    user.expect("COMPLETED", array, merge, check)
    assert [user.restarts(f"{array}_{task}") for task in range(3)] == [0, 0, 1]
    user.expect_result()
    assert "attempt 2 " in user.log("job.2-of-3.log")
    assert rows("status", user.folder / "job.check.h5")[0]["state"] == "complete"


@scenario
def cancel(user):
    job, check = user.submit("--nodes", 2, "--kernel", "reference", "--verify", 1)
    user.wait_for_progress()
    user.run("scancel", job)
    user.expect("CANCELLED", job, check)
    assert user.restarts(job) == 0
    assert "requeueing" not in user.log()
    assert user.units_done() > 0


@scenario
def cancel_of_a_chain(user):
    jobs = user.submit("--chain", 3, "--kernel", "reference")
    user.wait_for_progress()
    user.run("scancel", jobs[0])
    user.expect("CANCELLED", *jobs)
    assert user.log().count("attempt 1 ") == 1


def preempt(user, node, *options, before=SLOW_AT_FIRST):
    """Pits two jobs against each other that each want more than half of a node's cores."""
    with NODE_IN_USE[node]:
        jobs = user.submit(*options, f"--nodelist={node}", before=before)
        user.wait_for_progress()
        user.expect("COMPLETED", user.sbatch("-c33", "-w", node, "--wrap=true"), jobs[-1])
    user.expect_result()
    assert "resuming" in user.log()
    assert user.cluster.field(jobs[-1], "PreemptTime") == "None"
    return jobs


@scenario
def preemption(user):
    (job,) = preempt(user, "n1", "--", "--partition=preemptible", "-c33")
    assert user.restarts(job) == 1


@scenario
def preemption_with_a_grace_time(user):
    (job,) = preempt(user, "n2", "--", "--partition=graceful", "-c17", "--ntasks-per-node=2")
    assert user.restarts(job) == 1
    assert "(preempted)" in user.log()


@scenario
def preemption_that_cancels_after_a_grace_time(user):
    """Slurm 24.05 and later call the finished job PREEMPTED. Any version is told that it is one."""
    squeue = '[[ $1 != --version ]] || exec echo slurm 24.05.1; PATH=${PATH#*:} exec squeue "$@"'
    before = f"{user.stand_in('squeue', squeue)}; [[ $* == *' verify '* ]] || {SLOW_AT_FIRST}"
    options = ["--partition=graceful-cancelling", "-c17", "--ntasks-per-node=2"]
    job, _ = preempt(user, "n1", "--verify", 1, "--", *options, before=before)
    assert user.restarts(job) == 1
    assert "dependents are released" in user.log()
    assert not (user.folder / "job.h5.requeues").exists()


@scenario
def preemption_that_cancels(user):
    (job,) = preempt(user, "n1", "--", "--partition=cancelling", "-c33")
    assert user.restarts(job) == 1


@scenario
def preemption_of_a_chain(user):
    options = ["--chain", 2, "--", "--partition=cancelling", "-c33"]
    first, _ = preempt(user, "n2", *options, before=SLOW_FIRST_LINK)
    user.expect("PREEMPTED", first)


@scenario
def chain_in_a_hidden_partition(user):
    """Slurm hides nothing from root, so root's squeue runs as another user."""
    user.cluster.folder.chmod(0o755)
    other = "" if os.geteuid() else "setpriv --reuid=65534 --regid=65534 --clear-groups"
    squeue = user.stand_in("squeue", f'PATH=${{PATH#*:}} exec {other} squeue "$@"')
    options = ["--chain", 2, "--", "--partition=hidden", "--signal=B:URG@1"]
    first, second = user.submit(*options, before=f"echo $$ >shell; {squeue}; {SLOW_FIRST_LINK}")
    run_out_of_time(user, first)
    user.expect("TIMEOUT", first)
    user.expect("COMPLETED", second)
    user.expect_result(ranks=[1, 1])


@scenario
def busy_controller(user):
    """Each command times out twice before it is answered."""
    busy = """echo >>$0.calls; (($(wc -l <$0.calls) % 3 == 0)) && PATH=${PATH#*:} exec ${0##*/} "$@"
        echo Socket timed out on send/recv operation >&2; exit 1"""
    user.stand_in("squeue", busy)
    before = f"((SLURM_RESTART_COUNT)) || {{ {user.stand_in('scontrol', busy)}; {SLOW}; }}"
    (job,) = user.submit(before=before)
    user.wait_for_progress()
    user.warn(job)
    user.expect("COMPLETED", job)
    assert user.restarts(job) == 1


@scenario
def cancel_while_the_controller_is_busy(user):
    busy = '[[ -e tried ]] && PATH=${PATH#*:} exec scontrol "$@"; >tried; scancel $2; exit 1'
    (job,) = user.submit(before=f"{user.stand_in('scontrol', busy)}; {SLOW}")
    user.wait_for_progress()
    user.warn(job)
    user.expect("CANCELLED", job)
    assert user.restarts(job) == 0


@scenario
def submit_from_inside_another_job(user):
    inside = ["srun", "--mpi=pmix", "--nodes=2", "--mem=77M", "--cpus-per-task=3", "sh", "-c"]
    (user.folder / "site.sbatch").write_text(f"#!/bin/bash\nenv >env\nsource {SCRIPT}\n")
    submit = f"{PROGRAM} submit job.yaml --script site.sbatch -- --mem-per-cpu=500M"
    job = user.run(*inside, f"[ $PMIX_RANK = 0 ] || {submit}").stdout.strip()
    user.expect("COMPLETED", job)
    user.expect_result(ranks=[1])
    assert "SLURM_MEM_PER_NODE" not in user.log("env") and "PMIX_RANK" not in user.log("env")


@scenario
def sbatch_from_inside_another_job(user):
    words = ["srun", "--mpi=pmix", "sbatch", "--parsable", SCRIPT, "job.yaml"]
    user.expect("COMPLETED", user.run(*words, GAMECENSUS=str(PROGRAM)).stdout.strip())
    user.expect_result(ranks=[1])


def run_out_of_time(user, job):
    """Slurm wakes the stopped rank just before it ends the job."""
    user.wait_for_progress()
    rank = user.run("pgrep", "--parent", user.log("shell").strip()).stdout.strip()
    user.run("kill", "-STOP", rank)
    user.run("scontrol", "update", "job", job, "EndTime=now+1")


@scenario
def running_into_the_time_limit(user):
    (job,) = user.submit("--", "--signal=B:URG@1", before=f"echo $$ >shell; {SLOW_AT_FIRST}")
    run_out_of_time(user, job)
    wait_for(lambda: user.restarts(job), "the requeue")
    user.expect("COMPLETED", job)
    assert "(timeout)" in user.log()
    user.expect_result(ranks=[1, 1])


def start_two_ranks(user, launcher):
    settings = {"GAMECENSUS_LAUNCHER": launcher, "GAMECENSUS_ULFM": "no"}
    (job,) = user.submit("--nodes", 2, before=SLOW_AT_FIRST, **settings)
    user.wait_for_progress()
    return job


def stop_beside_a_frozen_worker(user, launcher):
    """Rank 0 stops unprompted by the script, as it does at its deadline, and aborts the launch."""
    job = start_two_ranks(user, launcher)
    user.signal_rank(1, "STOP")
    user.signal_rank(0, "USR1")
    user.expect("COMPLETED", job)
    assert "did not answer" in user.log()
    user.expect_result(ranks=[2, 2])


@scenario
def frozen_worker_under_srun(user):
    stop_beside_a_frozen_worker(user, "srun")


@scenario
def frozen_worker_under_mpirun(user):
    stop_beside_a_frozen_worker(user, "mpirun")


@scenario
def abort_that_kills_rank_0_too(user):
    code = 'while [[ $1 == -* ]]; do shift; done; "$@" & echo $! >rank; wait $! || exit 137'
    before = f"{user.stand_in('srun', code)}; {SLOW_AT_FIRST}"
    (job,) = user.submit("--nodes", 2, before=before, GAMECENSUS_LAUNCHER="srun")
    user.wait_for_progress()
    user.run("kill", "-USR1", user.log("rank").strip())
    user.expect("COMPLETED", job)
    assert user.restarts(job) == 1
    user.expect_result()


def kill_rank(user, launcher, rank):
    job = start_two_ranks(user, launcher)
    user.signal_rank(rank, "KILL")
    user.expect("COMPLETED", job)
    assert user.restarts(job) == 1
    user.expect_result(ranks=[2, 2])


@scenario
def killed_master_under_srun(user):
    kill_rank(user, "srun", 0)


@scenario
def killed_worker_under_mpirun(user):
    kill_rank(user, "mpirun", 1)


def start_under_openmpi5(user, ulfm="yes"):
    (user.folder / "ompi_info").symlink_to(openmpi5.PREFIX / "bin" / "ompi_info")
    mpirun = user.stand_in("mpirun", f'exec {shlex.join(openmpi5.mpirun())} "$@"')
    options = {"before": f"{mpirun}; {SLOW_AT_FIRST}", "GAMECENSUS_LAUNCHER": "mpirun"}
    (job,) = user.submit("--nodes", 2, GAMECENSUS_ULFM=ulfm, **options)
    user.wait_for_progress()
    return job


@scenario
def killed_worker_under_ulfm(user):
    job = start_under_openmpi5(user)
    user.signal_rank(1, "KILL")
    wait_for(lambda: "rank 1 was lost" in user.log(), "the notice")
    before = user.units_done()
    wait_for(lambda: user.units_done() > before + 2, "more units")
    assert user.restarts(job) == 0
    user.warn(job)
    user.expect("COMPLETED", job)
    user.expect_result()


@scenario
def killed_master_under_ulfm(user):
    job = start_under_openmpi5(user)
    user.signal_rank(0, "KILL")
    user.expect("COMPLETED", job)
    assert user.restarts(job) == 1
    user.expect_result()


def crash_node(user, job):
    """mpirun loses its daemon on the other node long before Slurm would call that node down."""
    user.crash_node_of(1)
    user.expect("COMPLETED", job)
    assert user.restarts(job) == 1
    user.expect_result(ranks=[2, 2])


@scenario
def crashed_node_under_mpirun(user):
    crash_node(user, start_two_ranks(user, "mpirun"))


@scenario
def crashed_node_under_openmpi5(user):
    crash_node(user, start_under_openmpi5(user, ulfm="no"))


@scenario
def crashed_node_under_ulfm(user):
    crash_node(user, start_under_openmpi5(user))


@scenario
def suspension_that_moves_the_end(user):
    """The job sleeps through the time at which it first meant to stop."""
    shorten = 'scontrol update job "$SLURM_JOB_ID" EndTime=now+25; unset SLURM_JOB_END_TIME'
    before = f"((SLURM_RESTART_COUNT)) || {{ {shorten}; {SLOW}; }}"
    (job,) = user.submit("--depth", 7, "--units", 5000, "--", "--signal=B:URG@1", before=before)
    user.wait_for_progress()
    first_end = datetime.fromisoformat(user.cluster.field(job, "EndTime"))
    user.run("scontrol", "suspend", job)
    wait_for(lambda: datetime.now() > first_end, "the first end")
    before = user.units_done()
    user.run("scontrol", "resume", job)
    wait_for(lambda: user.units_done() > before + 2, "more units")
    assert "stopped" not in user.log()
    user.warn(job)
    user.expect("COMPLETED", job)
    user.expect_result(ranks=[1, 1])


@scenario
def launch_that_always_crashes(user):
    before = user.stand_in("mpirun", "exit 139")
    (job,) = user.submit("--nodes", 2, before=before, GAMECENSUS_LAUNCHER="mpirun")
    user.expect("FAILED", job)
    assert user.restarts(job) == 2
    assert "3 times with no new checkpoint" in user.log()


@scenario
def failure_leaves_nothing_waiting(user):
    jobs = user.submit("--chain", 2, "--verify", 1, "--", "--hold")
    file = user.folder / "job.h5"
    file.write_bytes(file.read_bytes()[:1000])
    user.run("scontrol", "release", ",".join(jobs))
    user.expect("FAILED", jobs[0])
    user.expect("CANCELLED", *jobs[1:])
    assert "failed with exit status 1" in user.log()


@scenario
def no_progress(user):
    endless = ["--depth", 9, "--split-depth", 1, "--units", 1, "--kernel", "reference"]
    (job,) = user.submit(*endless, "--time-limit", "0.2s")
    user.expect("FAILED", job)
    assert user.restarts(job) == 0
    assert "no progress" in user.log()


@scenario
def cap_on_requeues(user):
    (job,) = user.submit("--kernel", "reference", GAMECENSUS_MAX_REQUEUES="0")
    user.wait_for_progress()
    user.warn(job)
    user.expect("FAILED", job)
    assert "GAMECENSUS_MAX_REQUEUES" in user.log()


@scenario
def requeue_is_forbidden(user):
    (job,) = user.submit("--kernel", "reference", "--", "--no-requeue")
    user.wait_for_progress()
    user.warn(job)
    user.expect("FAILED", job)
    assert "--chain" in user.log()


@scenario
def launcher_that_outlives_the_result(user):
    before = user.stand_in("mpirun", 'shift 4; "$@"; exec sleep 1000')
    settings = {"GAMECENSUS_LAUNCHER": "mpirun", "GAMECENSUS_GRACE_SECONDS": "1"}
    user.expect("COMPLETED", *user.submit("--nodes", 2, before=before, **settings))
    assert "mpirun has not ended" in user.log()
    user.expect_result()


@scenario
def launcher_that_reports_success_with_no_result(user):
    before = user.stand_in("mpirun", "exit 0")
    user.expect("FAILED", *user.submit("--nodes", 2, before=before, GAMECENSUS_LAUNCHER="mpirun"))


@scenario
def by_hand(user):
    (user.folder / "build").symlink_to(PROGRAM.parent)
    (user.folder / "slurm").mkdir()
    (user.folder / "slurm" / "job.sbatch").write_text(SCRIPT.read_text())
    job = user.sbatch("--nodes=2", "slurm/job.sbatch", "job.yaml")
    user.expect("COMPLETED", job)
    assert NODES in user.log(f"slurm-{job}.out")
    with h5py.File(user.folder / "job.h5") as result:
        assert list(result["attempts/ranks"]) == [2]


@scenario
def array_by_hand(user):
    array = user.sbatch("--array=0-1", SCRIPT, "job.yaml", GAMECENSUS=str(PROGRAM))
    user.expect("COMPLETED", array)
    user.run(PROGRAM, "merge", "job.0-of-2.h5", "job.1-of-2.h5", "-o", "job.h5")
    user.expect_result()


@scenario
def awkward_names_stay_text(user):
    folder = "100%j $HOME"
    (user.folder / folder).mkdir()
    stem = f'{folder}/l\'été "50%a", `x`; $(y) *'
    user.expect("COMPLETED", *user.submit("-o", f"{stem}.h5", "--shards", 2, "--verify", 0.1))
    user.expect_result(f"{stem}.h5")
    endings = "h5 log check.h5 check.log 0-of-2.h5 0-of-2.log 1-of-2.h5 1-of-2.log".split()
    assert set((user.folder / folder).iterdir()) == {user.folder / f"{stem}.{e}" for e in endings}

    user.expect("COMPLETED", *user.submit("-o", "back\\slash%j.h5"))
    assert NODES in user.log("back\\slash%j.log")


@scenario
def copies_of_rank_0_are_refused(user):
    done = user.run("srun", "--nodes=2", "--mpi=none", PROGRAM, "run", "job.yaml", status=2)
    assert "--mpi=pmix" in done.stderr
    assert not (user.folder / "job.h5").exists()


@scenario
def more_shards_than_an_array_may_have(user):
    jobs = user.submit("--shards", 6)
    assert [len(user.cluster.states(job)) for job in jobs] == [4, 2, 1]
    user.expect("COMPLETED", *jobs)
    user.expect_result()
    assert "--shard=5/6" in user.log("job.4+1-of-6.log")


@pytest.fixture(scope="module")
def cluster():
    # A short path, since Slurm keeps sockets there.
    with tempfile.TemporaryDirectory(prefix="slurm") as folder:
        cluster = Cluster(folder)
        try:
            cluster.start()
            yield cluster
        except Unavailable as fault:
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"cannot start a private Slurm: {fault}")
        finally:
            cluster.stop()


def play(function, user):
    try:
        function(user)
    except BaseException:
        for log in [*user.folder.rglob("*.log"), *user.folder.glob("*.out")]:
            print(f"--- {log}\n{log.read_text()}")
        raise


@pytest.fixture(scope="module")
def outcomes(cluster, request, tmp_path_factory):
    """Starts each scenario that was selected."""
    selected = {item.name for item in request.session.items}
    base = tmp_path_factory.mktemp("users")
    with ThreadPoolExecutor(12) as pool:
        yield {
            name: pool.submit(play, function, User(cluster, base / name))
            for name, function in SCENARIOS.items()
            if f"test_scenario[{name}]" in selected
        }


def test_whole_nodes_by_default(cluster, tmp_path):
    """This one needs the cluster to itself."""
    user = User(cluster, tmp_path / "user")
    (user.folder / "job.yaml").write_text("kind: perft\ndepth: 6\n")
    (job,) = user.submit("--nodes", 2)
    user.expect("COMPLETED", job)
    assert cluster.field(job, "NumCPUs") == "128"
    assert cluster.field(job, "NumTasks") == "2"
    user.expect_result()


@pytest.mark.parametrize(("partition", "memory"), [("node-limit", "3000M"), ("cpu-limit", "6400M")])
def test_whole_nodes_with_limited_memory(cluster, tmp_path, partition, memory):
    """So does this. Only the environment names the partition, so submit has to ask Slurm."""
    user = User(cluster, tmp_path / "user")
    (user.folder / "job.yaml").write_text("kind: perft\ndepth: 6\n")
    (job,) = user.submit("--nodes", 2, SBATCH_PARTITION=partition)
    assert cluster.field(job, "MinMemoryNode") == memory
    user.expect("COMPLETED", job)
    user.expect_result()


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(name, outcomes):
    outcomes[name].result()
