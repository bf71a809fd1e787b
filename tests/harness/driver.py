"""Run the command line as a user does, on throwaway config folders."""

import subprocess
import sys
import textwrap
import time
from pathlib import Path

import polars as pl
import psutil
import yaml

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-P", "-m", "harness.cli"]

THRESHOLD = """
    related = np.abs(np.corrcoef(data.T)) > 0.4
    np.fill_diagonal(related, False)
    return related
"""


def bench(*words, status=0, **options):
    done = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, **options)
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


def write_config(folder, group, name, **config):
    (folder / group).mkdir(parents=True, exist_ok=True)
    (folder / group / f"{name}.yaml").write_text(yaml.safe_dump(config, sort_keys=False))


def write_function(path, name, body):
    lines = textwrap.indent(textwrap.dedent(body), "    ")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"import os, sys, time\nimport numpy as np\ndef {name}(data, **_):\n{lines}\n")


def write_package(folder, name, body):
    """A package that runs in this environment, and whose `pc` has this body."""
    write_function(folder / "package" / f"{name}.py", "pc", body)
    write_config(folder, "package", name, adapter=f"{name}.py", methods=["pc"])


def write_suite(folder, packages, sizes=(8, 12), **config):
    study = {"method": "pc", "data": "linear", "cases": [{"d": d, "n": 200} for d in sizes]}
    usual = {"seeds": 2, "timing": {"rounds": 1}, "studies": {"pc": study}}
    write_config(folder, "suite", "mine", packages=list(packages), **usual | config)
    return ["mine", "--config-dir", folder]


def read(folder, name="results"):
    return pl.read_parquet((folder / f"{name}.parquet").read_bytes())


def graphs(folder):
    return read(folder).select("package", "case", "seed", "status", "data_hash", "graph_hash")


def wait_for(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
