import gc
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from ccglab_bridge.cli import bridge
from tests.small_run import write_run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
gc.set_threshold(200_000, 20, 100)  # As the command line does: models are millions of small objects.


def pytest_sessionfinish():
    gc.freeze()  # Or pytest's last collections outlast a worker's time to exit.


@pytest.fixture(scope="session")
def shared():
    """The folder of recorded answers and real data that may stand beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared, with CCGlab's recorded answers and the real data, is absent")
    return folder


@pytest.fixture(scope="session")
def sbcl():
    if not shutil.which("sbcl"):
        pytest.skip("SBCL is not installed")


@pytest.fixture(scope="session")
def ccglab_homes(sbcl):
    """The CCGlab installs to test against: CCGLAB_HOME, and CCGLAB_OTHER_HOME for a second version."""
    homes = [Path(home) for name in ("CCGLAB_HOME", "CCGLAB_OTHER_HOME") if (home := os.environ.get(name))]
    if not homes:
        pytest.skip("CCGLAB_HOME does not name a CCGlab install")
    return homes


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """One for all the workers of a run, so that the ready model and the machine code are made once."""
    own = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        cache = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "cache"
        patch.setenv("XDG_CACHE_HOME", str(cache))
        # Also for the tests that take a cache of their own.
        patch.setenv("NUMBA_CACHE_DIR", os.environ.get("NUMBA_CACHE_DIR") or str(cache / "compiled"))
        yield


@pytest.fixture(scope="module")
def small_run(tmp_path_factory):
    return write_run(tmp_path_factory.mktemp("run"))


@pytest.fixture
def run():
    """Run `ccglab-bridge` in this process; a traceback fails the test."""

    def invoke(*arguments, stdin=None):
        return CliRunner().invoke(bridge, list(map(str, arguments)), input=stdin, catch_exceptions=False)

    return invoke
