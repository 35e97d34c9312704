"""What the program tells the batch script to run."""

from pathlib import Path

import pytest

from harness import run


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("-- in/job.yaml --Depth 2", "job.h5 run in/job.yaml --depth=2"),
        ("-- run in/job.yaml --output=a.h5", "a.h5 run in/job.yaml"),
        ("-- in/job.yaml --shard 3/3", None),
        ("-- in/job.yaml --SHARD 1/3", "job.1-of-3.h5 run in/job.yaml --shard=1/3"),
        ("-- in/whole.h5 --shard 1/3", "in/whole.1-of-3.h5 run in/whole.h5 --shard=1/3"),
        ("-- in/shard.yaml", "shard.0-of-2.h5 run in/shard.yaml"),
        ("--task 1 --shards 2 -- in/whole.h5", "in/whole.1-of-2.h5 run in/whole.h5 --shard=1/2"),
        ("--task 0 --shards 2 -- in/job.yaml -o b", "b.0-of-2.h5 run in/job.yaml --shard=0/2"),
        ("--shards 2 -- merge a.h5 -o a.h5", "a.h5 merge a.0-of-2.h5 a.1-of-2.h5"),
        ("-- verify a.h5 --sample 5% -o c.h5", "c.h5 verify a.h5 --sample=5"),
        ("-- verify a.h5 --sample 5", None),
        ("--", None),
    ],
)
def test_the_file_and_the_command(words, expected):
    Path("in").mkdir()
    Path("in/job.yaml").write_text("kind: perft\ndepth: 1\n")
    Path("in/shard.yaml").write_text("kind: perft\ndepth: 1\nshard: 0/2\n")
    if "whole" in words:
        run("run", "in/job.yaml", "-o", "in/whole.h5")
    done = run("batch-command", *words.split(), status=0 if expected else 2)
    if expected:
        assert done.stdout.split("\0") == [*expected.split(), "-o", expected.split()[0], ""]
