"""Bad usage under mpirun."""

import pytest

from harness import run


@pytest.mark.parametrize("words", ["perft --dept 3", "pertf"])
def test_one_rank_reports_bad_usage(words):
    assert run(*words.split(), ranks=2, status=2).stderr.count("did you mean") == 1
