"""Usage: flip_bits.py FILE.h5 COUNT SEED

Loads copies of a result, each with one bit flipped in another byte, and prints how many were
refused. Each must be refused or load the same. It is a program of its own, since the fault that it
looks for kills Python.
"""

import random
import sys
from pathlib import Path

import gamecensus


def content(path):
    result = gamecensus.load(path)
    tables = [*result.tables.values(), result.units, result.attempts]
    return result.job, [{name: list(table[name]) for name in table} for table in tables]


def main(path, count, seed):
    expected, whole = content(path), Path(path).read_bytes()
    generator, refused = random.Random(seed), 0
    for place in generator.sample(range(len(whole)), min(int(count), len(whole))):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << generator.randrange(8)
        Path("damaged.h5").write_bytes(damaged)
        try:
            assert content("damaged.h5") == expected, f"byte {place} changes the result"
        except gamecensus.ResultError:
            refused += 1
    assert content(path) == expected
    print(refused)


if __name__ == "__main__":
    main(*sys.argv[1:])
