"""Full, read-only and failing disks, modes and links, and a change of host."""

import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from faulty import preloading, with_faults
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


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    return with_faults(tmp_path_factory.mktemp("faults"))


def leave_room(pages):
    Path("filler").write_bytes(b"")
    Path("filler").write_bytes(bytes((os.statvfs(".").f_bavail - pages) * PAGE))


def units_done():
    return int(status_of("a.h5")["units_done"]) if Path("a.h5").exists() else 0


@pytest.mark.parametrize("job", [[*SMALL, "--divide"], PATHS], ids=["counters", "rows"])
def test_a_disk_that_fills_at_any_moment_loses_nothing(remount, faults, job):
    expected = run(*job).stdout
    done = 0
    # The room grows slowly, so that each file in turn is the one that does not fit.
    for attempt in range(200):
        leave_room(attempt + attempt**3 // 100)
        ended = run(*job, "--checkpoint-every", "0.001s", "-o", "a.h5", status=None, env=faults)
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


def test_a_run_without_a_file_names_the_full_folder(remount, faults):
    leave_room(1)
    ended = run(*PATHS, "--table", "path", status=1, env=faults | {"TMPDIR": "."})
    assert ("No space left" in ended.stderr, ended.stdout) == (True, "")


def test_a_run_without_a_file_keeps_only_the_rows_that_it_prints(remount):
    leave_room(8)
    assert run(*PATHS, env=os.environ | {"TMPDIR": "."}).stdout == run(*PATHS).stdout


def first_call(faults, call, path):
    """The number of the first such call on a path, when a copy of a.h5 is resumed."""
    shutil.copytree(".", "../copy")
    run("run", "a.h5", cwd="../copy", env=faults | {"FAULT_LOG": "../calls"})
    paths = [line for line in Path("../calls").read_text().splitlines() if line.startswith(call)]
    shutil.rmtree("../copy")
    return 1 + next(n for n, line in enumerate(paths) if path in line)


@pytest.mark.parametrize("later", [0, 1, 20])
def test_a_part_that_cannot_be_read_is_not_called_damaged(faults, later):
    leave_partial("a.h5")
    before = snapshot()
    nth = first_call(faults, "read", ".parts/") + later
    failed = run("run", "a.h5", status=1, env=faults | {"FAULT": f"read {nth} lasting"})
    assert re.fullmatch(r".*cannot read a.h5.parts/\w+.h5: Input/output error\n", failed.stderr)
    assert snapshot() == before
    done = units_done()
    resumed = run("run", "a.h5", env=faults | {"FAULT": f"read {nth} once"})
    assert resumed.stderr.startswith(f"gamecensus: resuming with {done} of")


def test_an_hdf5_without_deflate_is_named_and_harms_nothing(tmp_path_factory):
    leave_partial("a.h5")
    before = snapshot()
    lacking = preloading(tmp_path_factory.mktemp("hdf5"), "int H5Zfilter_avail() { return 0; }")
    for words in [["run", "a.h5"], ["status", "a.h5"], [*SMALL, "-o", "new.h5"]]:
        message = run(*words, status=1, env=lacking).stderr
        assert "lacks the deflate filter" in message
        assert "damaged" not in message
    assert snapshot() == before


@pytest.mark.parametrize("mode", [0o600, 0o660, 0o444], ids=oct)
def test_the_mode_of_an_unfinished_file_is_kept(mode):
    run(*PERFT, *SLOWLY, "--time-limit", "0.01s", "-o", "a.h5", status=75)
    shutil.rmtree("a.h5.parts")
    os.chmod("a.h5", mode)
    leave_partial("a.h5")
    assert {path.stat().st_mode & 0o777 for path in snapshot()} == {mode}
    run("run", "a.h5")
    assert Path("a.h5").stat().st_mode & 0o777 == mode


def test_a_link_to_a_file_that_is_yet_to_be_is_written_through():
    for folder in ["links", "store"]:
        os.mkdir(folder)
    os.symlink("links/second.h5", "a.h5")
    os.symlink("../store/target.h5", "links/second.h5")
    leave = [*PERFT, *SLOWLY, "--time-limit", "0.01s", "-o", "a.h5"]
    run(*leave, status=75)
    assert sorted(os.listdir("store")) == ["target.h5", "target.h5.parts"]
    assert PERFT_6 in run("run", "a.h5").stdout
    assert (Path("a.h5").is_symlink(), os.listdir("store")) == (True, ["target.h5"])

    os.symlink("absent/target.h5", "b.h5")
    assert "its folder does not exist" in run(*SMALL, "-o", "b.h5", status=2).stderr
    os.symlink("loop.h5", "loop.h5")
    assert "symbolic links" in run(*SMALL, "-o", "loop.h5", status=2).stderr


def test_a_lock_in_another_pid_namespace_is_watched():
    inside = [*unshare("--pid", "--fork", "--mount-proc", "--kill-child")]
    endless = ["perft", "--depth", 7, "--units", 5000, "--transpositions", "false", *SLOWLY]
    with started([*inside, *command(*endless, "-o", "a.h5")]) as first:
        await_unit(first, "a.h5")
        assert "ended" not in status_of("a.h5")["lock"]
        assert "is writing it" in run("run", "a.h5", "--time-limit", "5s", status=1).stderr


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
