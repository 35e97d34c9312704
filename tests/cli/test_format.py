"""Files as other programs see them, and files that are not quite ours."""

import os
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest

from harness import rows, run
from running import PERFT, PERFT_6, attribute, column
from storing import PATHS, SMALL, largest_part, leave_partial, manual, snapshot, status_of

READERS = ["export", "status", "verify", "run"]


@pytest.mark.parametrize("job", [SMALL, PATHS], ids=["counters", "rows"])
def test_the_manual_reproduces_every_digest_and_checksum(job):
    run(*job, "-o", "a.h5")
    with h5py.File("a.h5") as file:
        manual()["check"](file)


def test_h5py_reads_the_job_and_the_tables_in_order():
    printed = rows(*PATHS, "-o", "a.h5")
    with h5py.File("a.h5") as file:
        assert file.attrs["format"] == b"gamecensus"
        assert file.attrs["format_version"] == 1
        assert file["job"].attrs["start"] == b"1..12"
        assert file["job"].attrs["units"] == 8
        assert list(file["results"]) == ["summary", "pieces", "path", "trails"]
        assert list(file["results/summary"]) == list(printed[0])
        assert list(file["results/summary/terms"]) == [int(row["terms"]) for row in printed]
        assert file["units/path_rows"][:].sum() == len(file["results/path/n"])


def test_every_type_is_fixed_and_every_dataset_is_guarded():
    def check(_, member):
        for name in member.attrs:
            assert member.attrs.get_id(name).dtype.kind in "iS"
        if isinstance(member, h5py.Dataset) and member.size:
            assert member.dtype.kind in "iufS"
            assert member.maxshape == member.shape
            assert (member.shuffle, member.compression, member.fletcher32) == (True, "gzip", True)

    run(*SMALL, "-o", "a.h5")
    with h5py.File("a.h5") as file:
        check("/", file)
        file.visititems(check)


@pytest.mark.skipif(not shutil.which("h5dump"), reason="h5dump is not installed")
def test_h5dump_reads_a_result_and_a_part():
    run(*SMALL, "-o", "a.h5")
    leave_partial("b.h5")
    for path, word in [("a.h5", '"197281'), (largest_part("b.h5"), '"reference')]:
        dump = subprocess.run(["h5dump", path], capture_output=True, text=True, check=True)
        assert word in dump.stdout
        assert not dump.stderr


def test_a_newer_format_is_refused_naming_both_versions():
    run(*SMALL, "-o", "a.h5")
    leave_partial("b.h5")
    for path, changed in [("a.h5", "a.h5"), ("b.h5", largest_part("b.h5"))]:
        with h5py.File(changed, "r+") as file:
            file.attrs.modify("format_version", 7)
        before = snapshot()
        for reader in ["status", "run"]:
            message = run(reader, path, status=2).stderr
            assert f"{changed} has format version 7" in message
            assert "version 1" in message
        assert snapshot() == before


@pytest.mark.parametrize("reader", READERS)
def test_what_is_not_ours_is_refused_and_left_alone(reader):
    with h5py.File("other.h5", "w") as file:
        file.attrs["format"] = "a text of variable length"
    Path("empty.h5").touch()
    Path("folder.h5").mkdir()
    before = snapshot()
    for path in ["other.h5", "empty.h5", "folder.h5", "absent.h5"]:
        assert path in run(reader, path, status=2).stderr
    assert snapshot() == before


def change_a_row(file):
    file["results/path/x"][5] += 1


def change_a_row_and_its_table_hash(file):
    change_a_row(file)
    table = file["results/path"]
    functions = manual()
    sha256 = functions["hashlib"].sha256(functions["row_bytes"](table)).hexdigest()
    table.attrs.modify("sha256", sha256.encode())


def change_the_job(file):
    file["job"].attrs.modify("start", b"1..31")


def change_the_plan(file):
    file["units"][file["units"].attrs["words"].decode().split(",")[0]][1] += 1


def lose_a_unit(file):
    file["units/attempt"][2] = -1


def narrow_a_column(file):
    values = file["results/path"].pop("y")[:]
    file["results/path/y"] = values.astype("i4")


@pytest.mark.parametrize(
    ("edit", "verdict", "words"),
    [
        (change_a_row, 3, "rows of unit 0"),
        (change_a_row_and_its_table_hash, 3, "rows of unit 0"),
        (change_the_job, 3, "plan_digest"),
        (change_the_plan, 3, "plan_digest"),
        (lose_a_unit, 3, "units do not account"),
        (narrow_a_column, 1, "damaged"),
    ],
)
def test_an_edited_result_prints_no_row(edit, verdict, words):
    run(*PATHS, "-o", "a.h5")
    with h5py.File("a.h5", "r+") as file:
        edit(file)
    refused = run("export", "a.h5", "--table", "path", status=1)
    assert (refused.stdout, "a.h5 is damaged" in refused.stderr) == ("", True)
    assert words in run("verify", "a.h5", status=verdict).stderr


def test_a_part_with_a_wrong_counter_is_computed_again():
    leave_partial("a.h5")
    part = largest_part("a.h5")
    with h5py.File(part, "r+") as file:
        file["units/nodes_low"][0, -1] = 1
    assert "does not match its checksum" in run("verify", "a.h5", status=3).stderr
    assert part.name in run("status", "a.h5").stderr
    resumed = run("run", "a.h5")
    assert f"{part} is damaged" in resumed.stderr
    assert PERFT_6 in resumed.stdout
    assert os.listdir() == ["a.h5"]


def test_the_parts_of_a_deleted_file_serve_only_their_own_job():
    leave_partial("a.h5")
    done = int(status_of("a.h5")["units_done"])
    Path("a.h5").unlink()
    before = snapshot()
    for other in [SMALL, [*PERFT, "--moves", "e4"], [*PERFT, "--shard", "999/1000"]]:
        assert "remove the folder a.h5.parts" in run(*other, "-o", "a.h5", status=2).stderr
        assert snapshot() == before
    assert PERFT_6 in run(*PERFT, "-o", "a.h5").stdout
    assert column("a.h5", "units/kernel").count(b"reference") == done


def test_what_a_kill_leaves_is_cleared_and_nothing_else():
    leave_partial("a.h5")
    for name in ["a.h5.tmp-0123456789abcdef", "a.h5.tmp-mine", "a.h5.parts/notes.txt"]:
        Path(name).write_text("text")
    run("run", "a.h5")
    assert sorted(map(str, snapshot())) == ["a.h5", "a.h5.parts/notes.txt", "a.h5.tmp-mine"]


def test_readers_do_not_hold_up_the_writer():
    leave_partial("a.h5")
    with h5py.File("a.h5") as file, h5py.File(largest_part("a.h5")) as part:
        assert PERFT_6 in run("run", "a.h5").stdout
        assert file.attrs["state"] == b"partial"
        assert part["units/kernel"][0] == b"reference"
    assert attribute("a.h5", "state") == "complete"


def test_a_run_without_a_file_leaves_nothing():
    Path("scratch").mkdir()
    assert len(rows(*PATHS, env=os.environ | {"TMPDIR": "scratch"})) == 12
    assert not snapshot()
