"""Full and read-only disks, which are small file systems of our own, and a change of host."""

import os
import resource
import subprocess
from pathlib import Path

import pytest

from harness import command, run
from running import PERFT, PERFT_6, SLOWLY, attribute, await_unit, column, started
from storing import PATHS, SMALL, leave_partial, snapshot, status_of

PAGE = 4096


def unshare(*options):
    words = ["unshare", "--map-root-user", *options]
    if subprocess.run(["env", *words, "true"], capture_output=True, check=False).returncode:
        pytest.skip("namespaces are not available")
    return words


@pytest.fixture
def remount(scratch_folder):
    """Moves the test onto a file system of its own, and gives the means to change its options."""
    Path("disk").mkdir()
    with started([*unshare("--mount"), "sh", "-e"], stdin=subprocess.PIPE) as shell:

        def ask(line):
            print(line, "; echo done", file=shell.stdin, flush=True)
            assert shell.stdout.readline() == "done\n", shell.stderr.read()

        ask("mount -t tmpfs -o size=8M tmpfs disk; cd disk")
        os.chdir(f"/proc/{shell.pid}/cwd")
        yield lambda options: ask(f"mount -t tmpfs -o remount,{options} tmpfs .")


def leave_room(pages):
    Path("filler").write_bytes(b"")
    Path("filler").write_bytes(bytes((os.statvfs(".").f_bavail - pages) * PAGE))


def units_done():
    return int(status_of("a.h5")["units_done"]) if Path("a.h5").exists() else 0


@pytest.mark.parametrize("job", [[*SMALL, "--divide"], PATHS], ids=["counters", "rows"])
def test_a_disk_that_fills_at_any_moment_loses_nothing(remount, job):
    expected = run(*job).stdout
    done = 0
    # The room grows slowly, so that each file in turn is the one that does not fit.
    for attempt in range(200):
        leave_room(attempt + attempt**3 // 100)
        ended = run(*job, "--checkpoint-every", "0.001s", "-o", "a.h5", status=None)
        if ended.returncode == 0:
            break
        assert ended.returncode == 1, ended.stderr
        assert ended.stderr.endswith("No space left on device\n")
        assert "damaged" not in ended.stderr
        assert set(os.listdir()) <= {"a.h5", "a.h5.parts", "filler"}
        before, done = done, units_done()
        assert done >= before
    assert attempt > 3
    assert ended.stdout == expected
    run("verify", "a.h5")


def test_a_limit_on_file_size_is_like_a_full_disk():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    assert "File too large" in run(*PATHS, "-o", "a.h5", status=1, preexec_fn=limit).stderr
    assert run("run", "a.h5").stdout == run(*PATHS).stdout


def test_a_run_without_a_file_names_the_full_folder(remount):
    leave_room(1)
    ended = run(*PATHS, status=1, env=os.environ | {"TMPDIR": "."})
    assert ("No space left" in ended.stderr, ended.stdout) == (True, "")


def test_a_read_only_folder_can_be_read_and_refuses_work(remount):
    printed = run(*SMALL, "-o", "done.h5").stdout
    leave_partial("a.h5")
    before = snapshot()
    remount("ro")
    for path in ["a.h5", "new.h5"]:
        assert f"{path}: Read-only file system" in run(*PERFT, "-o", path, status=2).stderr
    assert run("run", "done.h5").stdout == printed
    assert units_done() > 0
    assert snapshot() == before
    remount("rw")
    assert PERFT_6 in run("run", "a.h5").stdout


def test_a_missing_folder_is_refused_before_any_work():
    refused = run("perft", "--depth", 9, "-o", "absent/a.h5", status=2)
    assert "absent/a.h5: its folder does not exist" in refused.stderr
    assert not os.listdir()


def test_a_job_killed_on_another_host_resumes_here():
    far = [*unshare("--uts"), "sh", "-c", 'hostname far && exec "$@"', "sh"]
    with started([*far, *command(*PERFT, *SLOWLY, "-o", "a.h5")]) as first:
        await_unit(first, "a.h5")
        first.kill()
    killed = status_of("a.h5")
    assert killed["lock"].startswith(f"process {first.pid} on far")
    resumed = run("run", "a.h5")
    assert "taking over after 30 s" in resumed.stderr
    assert PERFT_6 in resumed.stdout
    assert column("a.h5", "units/kernel").count(b"reference") == int(killed["units_done"])
    assert (os.listdir(), attribute("a.h5", "state")) == (["a.h5"], "complete")
