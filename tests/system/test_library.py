"""The shared library as another program meets it: it never prints, and never ends the process."""

import re
import subprocess
import sys

from harness import PROGRAM

LIBRARY = PROGRAM.parent / "src" / "libgamecensus.so"
PRINTS_OR_EXITS = re.compile(
    r"_*(gmp_)?(v?[fd]?printf(_chk)?|f?puts|f?putc(har)?|f?writev?|perror|v?(err|warn)x?|error"
    r"|syslog|stdout|stderr|[eE]xit|quick_exit|abort|raise|kill|assert_fail|alloc_exhausted)"
    r"(_unlocked)?"
)

QUERY_IN_LITTLE_MEMORY = """
import ctypes, resource, sys
from ctypes import byref, c_char_p, c_int, c_int64, c_size_t

class Rules(ctypes.Structure):
    _fields_ = [("names", c_char_p * 2), ("s", c_int64), ("t", c_int64), ("k", c_int64),
                ("moves", c_char_p * 3)]

query = ctypes.CDLL(sys.argv[1]).gamecensus_wythoff_query
wins, x, y, message = c_int(), c_char_p(), c_char_p(), ctypes.create_string_buffer(200)
with open("/proc/self/statm") as sizes:
    used = int(sizes.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 3_000_000, resource.RLIM_INFINITY))
for heap in (b"1e1000000", b"1e30"):
    status = query(byref(Rules(s=1, t=1)), heap, heap, byref(wins), byref(x), byref(y), message,
                   c_size_t(200))
    print(status, (message if status else x).value.decode())
"""


def test_it_imports_nothing_that_prints_or_exits():
    listing = subprocess.check_output(["nm", "-D", "--undefined-only", LIBRARY], text=True)
    names = {line.split()[-1].split("@")[0] for line in listing.splitlines()}
    assert "calloc" in names
    assert not {name for name in names if PRINTS_OR_EXITS.fullmatch(name)}


def test_a_query_survives_a_real_limit_of_memory():
    done = subprocess.run(
        [sys.executable, "-c", QUERY_IN_LITTLE_MEMORY, LIBRARY],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout == "1 out of memory for numbers of this length\n0 0\n"
    assert not done.stderr
