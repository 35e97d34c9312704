"""What submit asks of sbatch. tests/system/test_slurm.py has what Slurm makes of it."""

import os
import shlex
from pathlib import Path

import h5py
import pytest

from harness import ROOT, run


@pytest.fixture(autouse=True)
def job_file(scratch_folder, monkeypatch):
    """Also hides any real sbatch."""
    Path("job.yaml").write_text("kind: perft\ndepth: 3\n")
    Path("bin").mkdir()
    monkeypatch.setenv("PATH", str(Path("bin").resolve()))


def install_sbatch(answer):
    """An sbatch that records its arguments in call-N, and then runs `answer` with $n from 1."""
    script = 'n=1; while [ -e call-$n ]; do n=$((n + 1)); done; printf "%s\\0" "$@" >call-$n'
    Path("bin/sbatch").write_text(f"#!/bin/sh\n{script}\n{answer}\n")
    Path("bin/sbatch").chmod(0o755)


def call(number):
    return Path(f"call-{number}").read_text().split("\0")[:-1]


def dry_run(*words):
    before = set(os.listdir())
    lines = run("submit", "job.yaml", "--dry-run", *words).stdout.splitlines()
    assert set(os.listdir()) == before
    return [shlex.split(line) for line in lines]


def options(command, *names):
    return [word for word in command if word.partition("=")[0] in names]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([], ["--exclusive", "--mem=0"]),
        (["--threads", 8], ["--cpus-per-task=8"]),
        (["--memory", "4G"], ["--exclusive", "--mem=4480M"]),
        (["--threads", 8, "--memory", "4G"], ["--cpus-per-task=8", "--mem=4480M"]),
        (["--", "--cpus-per-task=4"], ["--cpus-per-task=4"]),
        (["--memory", "4G", "--", "--mem-per-cpu", "1G"], ["--exclusive"]),
    ],
)
def test_cores_and_memory(words, expected):
    (command,) = dry_run(*words)
    assert options(command, "--exclusive", "--cpus-per-task", "--mem") == expected
    assert "--ntasks-per-node=1" in command


@pytest.mark.parametrize(
    ("time", "expected"),
    [("90m", "0-01:30:00"), ("2-00:00:00", "2-00:00:00"), ("36h", "1-12:00:00")],
)
def test_nodes_and_time(time, expected):
    (command,) = dry_run("--nodes", 3, "--time", time)
    assert options(command, "--nodes", "--time") == ["--nodes=3", f"--time={expected}"]


def test_submit_repeats_the_scripts_own_options():
    lines = (ROOT / "slurm" / "job.sbatch").read_text().splitlines()
    own = {line.split()[1] for line in lines if line.startswith("#SBATCH")}
    assert own - set(dry_run()[0]) == {"--job-name=gamecensus"}


def test_each_job_waits_for_the_one_before():
    install_sbatch("echo 10$n")
    done = run("submit", "job.yaml", "--shards", 4, "--chain", 2, "--verify", 5, "--", "-d", "7")
    assert done.stdout.split() == ["101", "102", "103", "104", "105"]
    assert options(call(1), "--dependency") == []
    for number in range(2, 6):
        words = call(number)
        assert words.index(f"--dependency=afterok:{99 + number}") > words.index("-d")
        assert "--kill-on-invalid-dep=yes" in words
    ties = [options(call(number), "--array", "--link") for number in range(1, 6)]
    assert ties == [
        ["--array=0-3", "--link=1/2"],
        ["--array=0-3", "--link=2/2"],
        [],
        ["--link=1/2"],
        ["--link=2/2"],
    ]
    assert "merge" in call(3) and "verify" in call(4)


def test_the_file_is_written_at_once_and_running_keys_travel_as_flags():
    install_sbatch("[ -e job.h5 ] && echo $n")
    Path("job.yaml").write_text("kind: perft\ndepth: 3\nthreads: 3\nkernel: portable\n")
    run("submit", "job.yaml", "--verify", 5)
    with h5py.File("job.h5") as file:
        assert file["job"].attrs["depth"] == 3
    assert "job.yaml" not in " ".join(call(1))
    assert "--threads 3 --kernel portable" in " ".join(call(1))
    assert "--threads" in call(2) and "--kernel" not in call(2)


def test_the_dry_run_shows_what_sbatch_would_get():
    words = ["-o", 'l\'été "50%" $x.h5', "--", "--comment", "", "--mail-user=a b"]
    (shown,) = dry_run(*words)
    install_sbatch("echo 1")
    run("submit", "job.yaml", *words)
    assert shown == ["sbatch", *call(1)]
    assert f'--output={Path.cwd()}/l\'été "50%%" $x.log' in shown


@pytest.mark.parametrize(
    "answer",
    [
        "42;cluster\\n",
        "Welcome!\\n2026\\n7 days to the outage\\n42\\n",
        "Welcome!\\nSubmitted batch job 42 on cluster a\\n",
        "42\\n9 hours of your allowance are left",
    ],
)
def test_the_id_is_found_among_other_output(answer):
    install_sbatch(f"printf '{answer}'")
    done = run("submit", "job.yaml", "--chain", 2)
    assert done.stdout == "42\n42\n"
    assert "--dependency=afterok:42" in call(2)
    assert ("Welcome" in done.stderr) == ("Welcome" in answer)


@pytest.mark.parametrize("answer", ["$n;east", "Submitted batch job $n on cluster east"])
def test_later_calls_go_to_the_cluster_that_took_the_first_job(answer):
    install_sbatch(f'[ $n -lt 3 ] && echo "{answer}"')
    done = run("submit", "job.yaml", "--chain", 3, "--", "--clusters=east,west", status=1)
    assert options(call(1), "--clusters") == ["--clusters=east,west"]
    assert options(call(2), "--clusters")[-1] == "--clusters=east"
    assert done.stdout == "1\n2\n"
    assert "scancel --clusters=east 1 2" in done.stderr


def install_answers(**answers):
    """Commands that print what `answers` holds for the last of their words that it knows."""
    cases = "".join(f"{word}) answer='{text}';; " for word, text in answers.items())
    for name in ("scontrol", "sinfo"):
        Path("bin", name).write_text(
            f'#!/bin/sh\nfor word; do case {name}_$word in {cases}esac; done; echo "$answer"\n'
        )
        Path("bin", name).chmod(0o755)


@pytest.mark.parametrize("limit", ["MaxArraySize   = 4", "MaxArraySize = 9\nP = max_array_tasks=4"])
def test_shards_beyond_the_largest_array_get_further_arrays(limit):
    install_sbatch("echo $n")
    install_answers(scontrol_config=limit)
    run("submit", "job.yaml", "--shards", 6, "--chain", 2)
    assert [options(call(n), "--array", "--dependency", "--first-shard") for n in range(1, 6)] == [
        ["--array=0-3"],
        ["--array=0-3", "--dependency=afterok:1"],
        ["--array=0-1", "--first-shard=4"],
        ["--array=0-1", "--dependency=afterok:3", "--first-shard=4"],
        ["--dependency=afterok:2:4"],
    ]


def test_a_cluster_without_arrays_is_named_as_the_cause():
    install_sbatch("echo $n")
    install_answers(scontrol_config="MaxArraySize = 0")
    assert "MaxArraySize" in run("submit", "job.yaml", "--shards", 2, status=2).stderr
    assert not Path("job.h5").exists()


@pytest.mark.parametrize(
    ("general", "own", "memory"),
    [
        ("MaxMemPerNode = UNLIMITED", "MaxMemPerNode=UNLIMITED", "0"),
        ("MaxMemPerNode = 3000", "MaxMemPerNode=UNLIMITED", "3000M"),
        ("MaxMemPerNode = 3000", "MaxMemPerNode=9000", "0"),
        ("MaxMemPerNode = UNLIMITED", "MaxMemPerNode=6000", "4000M"),
        ("MaxMemPerCPU = 500", "", "2000M"),
        ("MaxMemPerNode = 1000", "MaxMemPerCPU=1000", "4000M"),
    ],
)
def test_whole_nodes_ask_for_no_more_memory_than_is_allowed(general, own, memory):
    install_sbatch("echo $n")
    install_answers(scontrol_config=general, scontrol_partition=own, sinfo_mixed="8 4000\n4 8000")
    run("submit", "job.yaml", "--", "-p", "mixed")
    assert options(call(1), "--mem") == [f"--mem={memory}"]


def test_the_variables_of_an_enclosing_job_stay_behind():
    install_sbatch("export -p >exported; echo $n")
    stale = ["SLURM_JOB_ID", "SLURM_MEM_PER_NODE", "SLURM_NTASKS", "PMIX_SERVER_URI4", "PMI_FD"]
    kept = ["SLURM_CONF", "SLURM_CLUSTERS", "PMIX_MCA_gds", "SBATCH_ACCOUNT"]
    run("submit", "job.yaml", env=os.environ | dict.fromkeys(stale + kept, "1"))
    assert [name for name in stale + kept if f" {name}=" in Path("exported").read_text()] == kept


def test_the_check_takes_the_kernel_that_is_chosen_for_it():
    first, check = dry_run("--kernel", "portable", "--verify", 5, "--verify-kernel", "reference")
    assert "reference" not in first and "portable" not in check
    assert check[check.index("--kernel") + 1] == "reference"


def test_a_refusal_lists_what_is_queued():
    install_sbatch('[ $n -lt 3 ] || { echo "sbatch: error: too many" >&2; exit 1; }; echo 10$n')
    done = run("submit", "job.yaml", "--chain", 4, status=1)
    assert done.stdout.split() == ["101", "102"]
    assert "too many" in done.stderr and "scancel 101 102" in done.stderr
    assert not Path("call-4").exists()


def test_an_answer_with_no_id_is_a_failure():
    install_sbatch("echo Welcome")
    assert "no job id" in run("submit", "job.yaml", status=1).stderr


def test_a_complete_file_is_only_checked():
    install_sbatch("echo $n")
    run("run", "job.yaml")
    done = run("submit", "job.yaml", "--shards", 2)
    assert done.stdout == "" and "complete" in done.stderr
    assert run("submit", "job.yaml", "--verify", 5).stdout == "1\n"
    assert "verify" in call(1)


def test_another_jobs_file_is_left_alone():
    install_sbatch("echo $n")
    run("run", "job.yaml", "--depth", 2)
    before = Path("job.h5").read_bytes()
    for words in ([], ["--dry-run"]):
        assert "depth" in run("submit", "job.yaml", *words, status=2).stderr
    assert Path("job.h5").read_bytes() == before
    assert not Path("call-1").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--depth", -1], "depth"),
        (["--nodes", 0], "nodes"),
        (["--time", "4:00"], "time"),
        (["--time", "0s"], "time"),
        (["--shards", 0], "shards"),
        (["--chain", 0], "chain"),
        (["--verify", 0], "verify"),
        (["--verify", 101], "verify"),
        (["--verify-kernel", "portable"], "needs --verify"),
        (["--verify", 1, "--verify-kernel", "portabel"], "did you mean 'portable'"),
        (["--shard", "0/2", "--shards", 2], "--shards"),
        (["--script", "absent.sbatch"], "absent.sbatch"),
        (["-o", "absent/job.h5"], "absent"),
        (["--", "--output=absent/job.log"], "absent"),
        (["--", "-e", "absent/job.log"], "absent"),
        (["--", "--array=0-3"], "--shards"),
        (["--", "site.sbatch"], "--script"),
    ],
)
def test_bad_input_writes_and_queues_nothing(words, cause):
    install_sbatch("echo $n")
    assert cause in run("submit", "job.yaml", *words, status=2).stderr
    assert sorted(os.listdir()) == ["bin", "job.yaml"]


def test_without_slurm_nothing_is_written():
    assert "--dry-run" in run("submit", "job.yaml", status=2).stderr
    assert not Path("job.h5").exists()
