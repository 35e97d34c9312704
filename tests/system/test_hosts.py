"""Two hosts, which are network namespaces joined by a veth pair, and a link that is cut."""

import subprocess
from pathlib import Path

import pytest

from harness import command, run
from running import ROWS, SHORTER, SLOWLY, attribute, await_unit, column, started

# Everything lives in one process namespace, so nothing outlives the test.
UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]

TWO_HOSTS = """
set -e
unshare --net --uts sh -c 'hostname far; touch ready; exec sleep infinity' &
far=$!
until [ -e ready ]; do sleep 0.02; done
ip link set lo up
ip link add wire type veth peer name wire netns $far
ip address add 10.0.0.1/24 dev wire
ip link set wire up
nsenter -t $far --net ip -batch - <<END
link set lo up
address add 10.0.0.2/24 dev wire
link set wire up
END

printf '#!/bin/sh\\nshift\\nexec nsenter -t %s --net --uts sh -c "$*"\\n' $far >agent
chmod +x agent
mkfifo cut
(read -r _ <cut; ip link set wire down) &
export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=wire OMPI_MCA_oob_tcp_if_include=wire
timeout -s KILL 120 \\
    mpirun --mca plm_rsh_agent "$PWD/agent" --bind-to none --host 10.0.0.1,10.0.0.2 -n 2 "$@"
exit
"""


@pytest.fixture(autouse=True)
def namespaces():
    probe = [*UNSHARE, "ip", "link", "add", "type", "veth"]
    if subprocess.run(["env", *probe], capture_output=True, check=False).returncode:
        pytest.skip("network namespaces are not available")


def start_on_two_hosts(*args):
    return started([*UNSHARE, "bash", "-c", TWO_HOSTS, "two-hosts", *command(*args)])


def test_two_hosts_give_the_digest_of_one():
    run(*ROWS, "-o", "one.h5")
    with start_on_two_hosts(*ROWS, "-o", "two.h5") as hosts:
        _, errors = hosts.communicate(timeout=120)
    assert hosts.returncode == 0, errors
    assert attribute("two.h5", "digest") == attribute("one.h5", "digest")
    assert set(column("two.h5", "units/rank")) == {0, 1}


def test_a_cut_off_worker_loses_its_units_and_the_master_ends():
    """mpirun itself then waits for its daemon on the lost host, until the batch script ends it."""
    with start_on_two_hosts(*SHORTER, *SLOWLY, "-o", "a.h5") as hosts:
        await_unit(hosts, "a.h5", rank=1)
        Path("cut").write_text("now\n")
        assert any("did not answer" in line for line in hosts.stderr)
        hosts.kill()
        assert hosts.stdout.read() == run(*SHORTER).stdout
    run("verify", "a.h5")
