"""The quick suite on a real one-node Slurm, which the test starts on loopback.

It needs root, and Debian's `slurmctld`, `slurmd` and `slurm-client` or the like.
"""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.harness.driver import bench, read, wait_for

CONFIG = """
ClusterName=andrey
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket={home}/munge.socket
SlurmUser=root
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
JobCompType=jobcomp/filetxt
JobCompLoc={home}/jobs.txt
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
"""
PROGRAMS = ("munged", "mungekey", "slurmctld", "slurmd", "sbatch")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def slurm(monkeypatch):
    if os.geteuid() != 0 or not all(map(shutil.which, PROGRAMS)):
        pytest.skip(f"needs root, and {', '.join(PROGRAMS)}")
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home.chmod(0o755)
        host, ports = socket.gethostname().split(".")[0], [free_port(), free_port()]
        (home / "slurm.conf").write_text(CONFIG.format(home=home, host=host, ports=ports))
        monkeypatch.setenv("SLURM_CONF", str(home / "slurm.conf"))

        def serve(*command):
            stack.callback((process := stack.enter_context(subprocess.Popen(command))).terminate)
            return process

        subprocess.run(["mungekey", f"--keyfile={home}/munge.key"], check=True)
        files = {"key-file": "key", "socket": "socket", "pid-file": "pid", "seed-file": "seed"}
        serve("munged", "--foreground", *(f"--{k}={home}/munge.{v}" for k, v in files.items()))
        wait_for((home / "munge.socket").exists, 30)
        serve("slurmctld", "-D")
        serve("slurmd", "-D")
        wait_for(lambda: "idle\n" in subprocess.getoutput("sinfo -h -o %T") + "\n", 60)
        yield home / "jobs.txt"


@pytest.mark.long
def test_the_quick_suite_completes_on_slurm(slurm, tmp_path):
    bench("run", "quick", "--profile", "slurm", "--out", tmp_path)
    results = read(tmp_path)
    assert set(results["status"]) == {"ok", "skipped"}
    assert results.filter(package="andrey")["status"].to_list() == ["ok"] * 105
    jobs = slurm.read_text().splitlines()
    assert sum("Name=andrey-fits" in job for job in jobs) == results["study"].n_unique()
    assert all("JobState=COMPLETED" in job for job in jobs)
    assert (tmp_path / "card.html").exists()
