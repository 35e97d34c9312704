"""Every catalogued sequence against what the OEIS has published."""

import hashlib
import os
import shlex

import pytest

from harness import ROOT, run
from oeis_facts import FACTS, assert_published, last_index

CATALOGUE = sorted(path.stem for path in (ROOT / "jobs" / "oeis").glob("*.yaml"))

# Offset, number of terms and last term of each finite walk, from its entry.
FINITE = {
    "A342946": (1, 292, 300),
    "A342947": (1, 5503, 3828),
    "A342948": (1, 583, 406),
    "A338288": (1, 4000, 3606),
    "A338289": (1, 1880, 4242),
    "A338290": (1, 3760, 2981),
    "A316667": (1, 2016, 2084),
    "A316588": (1, 2402, 1378),
    "A316328": (0, 2016, 2083),
    "A316334": (0, 2402, 1377),
    "A317106": (1, 3723, 7081),
    "A317471": (1, 4634, 4698),
    "A329022": (1, 3723, 3541),
    "A337170": (1, 343, 276),
    "A344230": (1, 112, 36),
    "A306527": (1, 326, 562),
    "A326924": (0, 22326, 25983),
    "A328908": (0, 1092367, 1165672),
    "A328909": (0, 25109, 21040),
    "A398717": (1, 1051, 858),
    "A329518": (1, 23015, 25809),
}

# SHA-256 of the OEIS's own b-files.
HASHES = {
    "A316667": "ac124d2d6761707da7634aba4dcf5071a19dd065a1eedec02adc7c262f545c6b",
    "A316588": "7760f18b14b2f1a1ae058d8f9d60ed6152c161d40143649c81f1a9d3fe37466d",
    "A338288": "5fb70e5bca2d4142bd678aa997a131cf9343c68495d06aabf55a4dc48ff29eab",
    "A338290": "a9a684900d7b68d81bd5def8a391370537eb3558a8b5a00eea663a637ee79251",
    "A309918": "5fdc9faa22e77deab1e50c1779414c0051ca890a3a0677ca9ca062624355da6b",
}


def test_there_is_a_job_for_each_published_row():
    assert set(FACTS) <= set(CATALOGUE)


@pytest.mark.parametrize("number", CATALOGUE)
def test_the_published_terms_come_out(number):
    assert number in FACTS, "add its row to tests/published/oeis.csv"
    flags = shlex.split(FACTS[number]["flags"])
    assert_published(number, run("oeis", number, "--to", last_index(number), *flags).stdout)


@pytest.mark.parametrize("number", FINITE)
def test_a_finite_walk_is_printed_whole(number):
    offset, terms, last = FINITE[number]
    lines = run("oeis", number).stdout.splitlines()
    assert (len(lines), lines[-1]) == (terms, f"{offset + terms - 1} {last}")


@pytest.mark.parametrize("number", HASHES)
def test_the_bfile_is_that_of_the_oeis_byte_for_byte(number):
    assert hashlib.sha256(run("oeis", number).stdout.encode()).hexdigest() == HASHES[number]


@pytest.mark.skipif(
    int(os.environ.get("GAMECENSUS_EFFORT", "1")) < 10,
    reason="takes five core-minutes: set GAMECENSUS_EFFORT=10",
)
def test_the_spiral_sweep_gives_both_published_bfiles():
    terms = run("oeis", "A323469", "--to", 1000, "-o", "sweep.h5", timeout=800).stdout
    last = run("export", "sweep.h5", "--column", "last").stdout
    assert [hashlib.sha256(text.encode()).hexdigest() for text in (terms, last)] == [
        "6a9d17d8b6f8b96d0a0309c74b0925253f2058d1317b369cc0c15dea16ce0f53",
        "16e3f02d056f42afd4474da75d0d8788ed554abec784db28f32a6e12dec8a0d3",
    ]


@pytest.mark.parametrize(
    ("number", "flags", "term"),
    [
        ("A323469", ["--leaper", "1:1000"], "1000 25044590"),
        ("A323471", ["--leaper", "1:1000"], "1000 19555510"),
        ("A309918", ["--start", "11509"], "11509 21346"),
    ],
)
def test_a_distant_term(number, flags, term):
    assert run("oeis", number, *flags).stdout == term + "\n"
