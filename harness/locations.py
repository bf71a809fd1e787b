"""Where the harness's own files are, in a checkout and in a wheel, and where it caches."""

import os
from pathlib import Path

import platformdirs

_HERE = Path(__file__).parent
_ROOT = _HERE / "bundled" if (_HERE / "bundled").is_dir() else _HERE.parent

CONFIGS = _ROOT / "configs"
SNAKEFILE = _ROOT / "Snakefile"
ADAPTERS = _HERE / "adapters"
# These run inside the packages' environments, so they import nothing from the harness.
WORKER = _HERE / "standalone" / "worker.py"
GENERATOR = _HERE / "standalone" / "generate.py"


def cache() -> Path:
    """The folder of built environments and compiled code, which runs share."""
    chosen = os.environ.get("ANDREY_BENCH_CACHE") or platformdirs.user_cache_dir("andrey-bench")
    return Path(chosen).resolve()
