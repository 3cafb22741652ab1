import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.seal import Seal

pytest_plugins = ["pytester", "tests.support.registries.fixtures"]

SEAL = pytest.StashKey[Seal]()


def pytest_configure(config):
    config.addinivalue_line("markers", "live: uses real registries; runs only when LICENCEGATE_LIVE is set")
    folder = Path(tempfile.mkdtemp(prefix="licencegate-seal-")).resolve()
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    config.stash[SEAL] = Seal(folder)
    config.stash[SEAL].apply()


def pytest_collection_modifyitems(items):
    if os.environ.get("LICENCEGATE_LIVE"):
        return
    for item in items:
        if item.get_closest_marker("live"):
            item.add_marker(pytest.mark.skip(reason="uses real registries; set LICENCEGATE_LIVE=1 to run it"))


@pytest.fixture
def seal(pytestconfig):
    return pytestconfig.stash[SEAL]


@pytest.fixture(autouse=True)
def _lift_seal_for_live_tests(request, seal):
    if request.node.get_closest_marker("live"):
        with seal.lifted():
            yield
    else:
        yield


def pytest_make_parametrize_id(val):
    """Packed bytes hold the time, and every worker must give a test the same name."""
    return "bytes" if isinstance(val, bytes) else None
