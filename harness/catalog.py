"""Turn the names of packages into `Package`s.

A name is a file in a `package` config folder; `NAME==VERSION` is another release of that package,
and `andrey@REF` is our library at a git ref.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from packaging.utils import canonicalize_name

from harness import sources
from harness.errors import UsageError
from harness.files import digest
from harness.locations import ADAPTERS, WORKER
from harness.plan import Package, validated

PLUGIN = "plugin"


class Catalog:
    """The configured packages. `snapshots` gathers the code of those that are our library."""

    def __init__(self, configs: Mapping[str, Any]) -> None:
        self._configs = configs
        self.snapshots: dict[str, sources.Snapshot] = {}

    def package(self, name: str) -> Package:
        if name in self._configs:
            config = dict(self._configs[name])
            if config.get("source") == "installed":
                config |= self._keep(sources.installed())
        elif name.startswith("andrey@"):
            snapshot, config_then = sources.at_ref(name.removeprefix("andrey@"))
            config = self._configs["andrey"] | yaml.safe_load(config_then or "{}")
            config |= self._keep(snapshot)
        elif (base := name.partition("==")[0]) in self._configs:
            config = _at_release(name, self._configs[base])
        else:
            raise UsageError(f"There is no package {name!r}. There are {sorted(self._configs)}.")
        return finished(validated(Package, config | {"name": name}, f"package {name!r}"))

    def _keep(self, snapshot: sources.Snapshot) -> dict[str, Any]:
        self.snapshots[snapshot.key] = snapshot
        return {"source": snapshot.key, "commit": snapshot.commit, "version": snapshot.version}


def plugin(spec: str) -> Package:
    """The package for `FILE.py:FUNCTION`. It runs in this environment, where its imports are."""
    file, _, function = spec.rpartition(":")
    if not file.endswith(".py") or not function:
        raise UsageError(f"--plugin takes FILE.py:FUNCTION, such as my.py:fit, not {spec!r}.")
    path = Path(file).expanduser().resolve()
    version = f"{path.name}:{function}"
    return finished(
        Package(name=PLUGIN, methods="all", adapter=str(path), function=function, version=version)
    )


def adapter_path(package: Package) -> Path:
    """The module that the worker loads: a bundled one by name, or the user's by its path."""
    adapter = "command" if package.command else package.adapter or ""
    return Path(adapter) if adapter.endswith(".py") else ADAPTERS / f"{adapter}.py"


def finished(package: Package) -> Package:
    """`package`, with the hash of the code that calls it."""
    if bool(package.adapter) == bool(package.command):
        raise UsageError(f"package {package.name!r} needs either `adapter` or `command`.")
    path = adapter_path(package)
    if not path.is_file():
        raise UsageError(f"package {package.name!r}: there is no file {path}.")
    # A user's adapter may import its neighbours, and a command may run a script.
    neighbours = [] if path.parent == ADAPTERS else _imported_neighbours(path)
    words = [word.replace("{adapters}", str(ADAPTERS)) for word in package.command or []]
    scripts = [Path(word) for word in words if _is_script(word)]
    return package.model_copy(update={"code": digest(WORKER, path, *neighbours, *scripts)})


def _is_script(word: str) -> bool:
    return word.startswith("/") and len(word) < 1000 and Path(word).is_file()


def _imported_neighbours(path: Path) -> list[Path]:
    found, waiting = {path}, [path]
    while waiting:
        text = waiting.pop().read_text(errors="replace")
        for line in re.findall(r"^\s*(?:from|import)\s.*", text, re.MULTILINE):
            for name in re.findall(r"\w+", line):
                modules = {*path.parent.glob(f"{name}.py"), *path.parent.glob(f"{name}/**/*.py")}
                waiting += modules - found
                found |= modules
    return sorted(found - {path})


def _at_release(name: str, config: Mapping[str, Any]) -> dict[str, Any]:
    distribution, version = config.get("distribution"), name.partition("==")[2]
    if not distribution or not re.fullmatch(r"[\w.!+-]+", version):
        raise UsageError(f"{name!r} is not a release of a package with a `distribution`.")
    others = [
        pin
        for pin in config.get("requirements") or []
        if canonicalize_name(re.split(r"[^\w.-]", pin)[0]) != canonicalize_name(distribution)
    ]
    return {**config, "requirements": [f"{distribution}=={version}", *others]}
