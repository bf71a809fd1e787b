import os
import subprocess
import sys

CALLEE = """
from typing import NamedTuple
from andrey.compiled.jit import kernel, record

@kernel
def offset(x):
    return x + {offset}

@record
class Line(NamedTuple):
    slope: float
    def at(self, x):
        return offset(self.slope * x)
"""
CALLER = """
from andrey.compiled.jit import entry
from callee import Line

@entry
def evaluate(line, x):
    return line.at(x)

print("result", evaluate(Line(2.0), 3.0), evaluate.interpreted(Line(2.0), 3.0))
"""


def test_the_disk_cache_is_used_until_a_callee_in_another_file_changes(tmp_path):
    def run(offset):
        (tmp_path / "callee.py").write_text(CALLEE.format(offset=offset))
        variables = os.environ | {"NUMBA_DEBUG_CACHE": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, tmp_path / "caller.py"]
        return subprocess.check_output(command, env=variables, text=True)

    (tmp_path / "caller.py").write_text(CALLER)
    first, again, edited = run(1), run(1), run(5)
    assert "result 7.0 7.0" in first and "data saved" in first
    assert "result 7.0 7.0" in again and "data loaded" in again
    assert "result 11.0 11.0" in edited
