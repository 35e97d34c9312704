"""The commands that the README and the chess pages show."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from harness import PROGRAM, ROOT, run


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)


@pytest.mark.parametrize("page", ["README.md", "docs/mirror.md", "docs/perft.md"])
def test_the_first_command_prints_what_is_shown(page):
    typed, *shown = blocks(page, "console")[0].split("$ ")[1].splitlines()
    assert run(*typed.split()[1:]).stdout.splitlines() == shown


def test_the_tour_ends_with_a_table_a_figure_and_a_b_file():
    pytest.importorskip("matplotlib")
    Path("jobs").symlink_to(ROOT / "jobs")
    tour = "".join(blocks("README.md", "sh"))
    path = f"{PROGRAM.parent}:{os.environ['PATH']}"
    subprocess.run(["bash", "-ec", tour], env={**os.environ, "PATH": path}, check=True, timeout=600)
    assert Path("mirror-9.csv").read_text().splitlines()[-1] == "9,6401210746834,680781219"
    assert Path("b136257.txt").read_text().splitlines()[-1] == "9 6401210746834"
    assert Path("mirror-9.png").read_bytes().startswith(b"\x89PNG")


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "results/README.md"]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
