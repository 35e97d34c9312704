"""scripts/check-includes, on small trees of its own."""

import subprocess
import sys
from pathlib import Path

import pytest

from harness import ROOT

GOOD = {
    "base/a.h": "#include <stdio.h>",
    "base/a.c": '#include "base/a.h"',
    "store/b.h": '#include "base/a.h"\n/* #include "cli/c.h" */',
    "store/b.c": '#include "store/b.h"\n#include "store/deep/d.h"',
    "store/deep/d.h": '#include "base/a.h"',
    "games/g.h": "",
    "cli/c.h": '#include "store/b.h"\n#include "games/g.h"',
}


def check(files):
    for name, text in files.items():
        Path("src", name).parent.mkdir(parents=True, exist_ok=True)
        Path("src", name).write_text(text + "\n")
    words = [sys.executable, ROOT / "scripts" / "check-includes", "src"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    return done.returncode, done.stderr.splitlines()


def test_includes_that_point_down_pass():
    assert check(GOOD) == (0, [])


@pytest.mark.parametrize(
    ("file", "text", "fault"),
    [
        ("base/x.c", '#include "cli/c.h"', "base/x.c: includes cli/c.h, but base may not use cli"),
        ("base/x.c", "#  include <cli/c.h>", "base may not use cli"),
        ("base/x.c", '#include "../cli/c.h"', "base may not use cli"),
        ("store/x.c", '#include "games/g.h"', "store may not use games"),
        ("extra/x.c", "", "extra is not a layer"),
        ("games/g.h", '#include "g.h"', "files include each other: games/g.h -> games/g.h"),
        ("store/deep/d.c", '#include "store/b.h"', "store/b -> store/deep/d"),
    ],
)
def test_a_fault_is_named(file, text, fault):
    status, [message] = check({**GOOD, file: text})
    assert status == 1
    assert fault in message


def test_each_circle_is_shown_in_the_order_of_its_includes():
    includes = {"a": "b", "b": "c", "c": "a", "x": "y", "y": "x"}
    status, faults = check({f"run/{a}.h": f'#include "run/{b}.h"' for a, b in includes.items()})
    assert (status, len(faults)) == (1, 2)
    assert all(f"run/{a}.h -> run/{b}.h" in "".join(faults) for a, b in includes.items())


def test_an_empty_folder_does_not_pass():
    assert check({}) == (1, ["src holds no C code"])
