import os

import pytest


@pytest.fixture(scope="package", autouse=True)
def bench_cache(request):
    """Environments are built once for the checkout, and never in the user's own cache."""
    folder = os.environ.get("ANDREY_BENCH_CACHE") or request.config.rootpath / ".bench_cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANDREY_BENCH_CACHE", str(folder))
        yield
