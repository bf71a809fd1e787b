"""Installed outside the checkout, the harness carries its configs, workflow and data with it."""

import subprocess
import sys

import pytest
from uv import find_uv_bin

from tests.harness.driver import ROOT, read


@pytest.mark.parametrize("origin", ["wheel", pytest.param("git", marks=pytest.mark.long)])
def test_an_installed_copy_runs_a_suite(tmp_path, origin):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True)

    source = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        run(find_uv_bin(), "build", "--wheel", "--out-dir", "dist", ROOT)
        source = next((tmp_path / "dist").glob("*.whl")).as_uri()
    run(find_uv_bin(), "venv", "--python", sys.executable, "venv")
    pins = ["--constraint", ROOT / "constraints.txt"]
    run(find_uv_bin(), "pip", "install", "--python", "venv", *pins, f"andrey[bench] @ {source}")
    small = ["seeds=1", "only=[pc]", "packages=[andrey]", "studies.pc.cases=[{name:sachs}]"]
    done = run("venv/bin/andrey-bench", "run", "published", *small, "--out", "out")
    assert done.stdout == f"{tmp_path / 'out' / 'card.html'}\n"
    assert read(tmp_path / "out").select("status", "extra", "missing").rows() == [("ok", 0, 9)]
