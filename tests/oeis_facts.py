"""What the OEIS has published, as far as published/oeis.csv records it."""

import csv
import hashlib

from harness import ROOT

with (ROOT / "tests" / "published" / "oeis.csv").open(encoding="utf-8") as file:
    FACTS = {row["number"]: row for row in csv.DictReader(file)}


def last_index(number):
    return int(FACTS[number]["to"])


def assert_published(number, bfile):
    """Asserts that the text of a b-file holds the recorded terms of the entry, and no others."""
    facts = FACTS[number]
    indices, terms = zip(*(line.split() for line in bfile.splitlines()))
    found = {
        "offset": indices[0],
        "to": indices[-1],
        "begins": " ".join(terms[:4]),
        "ends": terms[-1],
        "sha256": hashlib.sha256(bfile.encode()).hexdigest()[:16],
    }
    assert found == {name: facts[name] for name in found}, f"{number}: {found}, not {facts}"
