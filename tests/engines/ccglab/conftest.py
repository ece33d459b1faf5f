from pathlib import Path

import pytest

from ccglab_bridge.engines.ccglab.engine import CCGlabEngine
from ccglab_bridge.engines.ccglab.install import Install, find_sbcl
from ccglab_bridge.engines.ccglab.sbcl import Resources
from ccglab_bridge.engines.ccglab.shards import Runner

EXERCISES = Path(__file__).with_name("exercises.lisp")


@pytest.fixture(params=["3.4", "7.3"])
def engine(request, ccglab_homes):
    engines = [CCGlabEngine(home, resources=Resources(processes=1)) for home in ccglab_homes]
    matching = [each for each in engines if each.version == request.param]
    if not matching:
        pytest.skip(f"neither CCGLAB_HOME nor CCGLAB_OTHER_HOME is CCGlab {request.param}")
    return matching[0]


@pytest.fixture
def runner(sbcl, tmp_path, monkeypatch):
    """Makes runners whose SBCL holds the driver's own code and `exercises.lisp`, and no CCGlab."""
    monkeypatch.setattr(Runner, "_mode", "plain")
    install = Install(EXERCISES, "7.3", "this test")
    return lambda **limits: Runner(find_sbcl(), install, Resources(**limits), tmp_path / "cache")
