"""Real SBCL without CCGlab: replies, kept shards, and every way of failing."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ccglab_bridge.engines.ccglab.sbcl import Request, Resources
from ccglab_bridge.errors import EngineError, InputError, LimitError, ScoreOverflowError


def requests(*lines):
    return [Request(line, f"doing job {number}") for number, line in enumerate(lines, 1)]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def test_values_come_in_the_order_asked_from_several_processes(runner):
    values = runner(processes=2).run("", requests("(:pid 1)", "(:pid 2)", "(:single 0.1)", "(:single 1e-44)"))
    assert values[0] != values[1]
    assert values[2:] == [0.10000000149011612, 9.80908925027372e-45]
    assert not any(map(is_running, values[:2]))


def test_a_failed_run_keeps_its_finished_shards(runner):
    with pytest.raises(EngineError, match="stopped doing job 2: CCGlab failed: no such thing"):
        runner(processes=1).run("", requests("(:pid 1)", "(:fail)"))
    kept, new = runner(processes=1).run("", requests("(:pid 1)", "(:pid 2)"))
    assert kept != new
    assert runner().run("", requests("(:pid 2)", "(:pid 1)")) == [new, kept]


def test_a_cache_that_cannot_be_written_is_done_without(runner, tmp_path, caplog):
    (tmp_path / "cache").touch()
    assert runner().run("", requests("(:single 0.5)")) == [0.5]
    assert "not kept for later runs" in caplog.text


def test_a_damaged_shard_is_computed_again(runner, tmp_path):
    runner().run("", requests("(:single 0.5)"))
    [shard] = tmp_path.rglob("*.sexp")
    shard.write_text(shard.read_text().replace("0.5", "0.7"))
    assert runner().run("", requests("(:single 0.5)")) == [0.5]


@pytest.mark.parametrize(
    ("line", "error", "message"),
    [
        ("(:exp 89.0)", ScoreOverflowError, "overflowed while doing job 1"),
        ("(:die)", EngineError, "exit code 3 while doing job 1: last words"),
        ("(:hog)", EngineError, "ran out of its 150 MB heap while doing job 1; set CCGLAB_BRIDGE_HEAP_MB"),
        ("(:recurse)", EngineError, "Control stack exhausted"),
        ("(:refuse)", LimitError, "stopped doing job 1: more than 1,000"),
        ("(:pid #.(sb-ext:exit))", EngineError, "READ-EVAL"),
    ],
)
def test_failures_are_named(runner, line, error, message):
    with pytest.raises(error, match=message):
        runner(heap_mb=150).run("", requests(line))


def test_a_batch_goes_on_past_a_limit(runner):
    refused, value = runner(processes=1).run("", requests("(:refuse)", "(:single 2)"), keep_going=True)
    assert isinstance(refused, LimitError)
    assert value == 2


def test_a_time_out_stops_sbcl(runner, tmp_path):
    marker = tmp_path / "pid"
    with pytest.raises(EngineError, match=r"more than 1\.5 s doing job 1; set CCGLAB_BRIDGE_TIMEOUT"):
        runner(timeout=1.5).run("", requests(f'(:spin "{marker}")'))
    assert not (marker.exists() and is_running(int(marker.read_text())))


PARENT = """
import signal, sys
from ccglab_bridge.engines.ccglab.sbcl import Request, Resources, replies
signal.signal(signal.SIGINT, signal.default_int_handler)
list(replies("sbcl", ["plain", sys.argv[1]], [Request(sys.argv[2], "")], Resources()))
"""


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_sbcl_outlives_its_parent(sbcl, tmp_path, how):
    marker, exercises = tmp_path / "pid", Path(__file__).with_name("exercises.lisp")
    command = [sys.executable, "-c", PARENT, exercises, f'(:spin "{marker}")']
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as parent:
        try:
            child = int(wait_for(lambda: marker.exists() and marker.read_text()))
            assert is_running(child)
        finally:
            os.kill(parent.pid, how)
    wait_for(lambda: not is_running(child))


def test_resources_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("CCGLAB_BRIDGE_PROCESSES", "3")
    assert Resources().most_processes == 3
    monkeypatch.delenv("CCGLAB_BRIDGE_PROCESSES")
    assert Resources(heap_mb=10**9).most_processes == 1
    monkeypatch.setenv("CCGLAB_BRIDGE_HEAP_MB", "4GB")
    with pytest.raises(InputError, match="CCGLAB_BRIDGE_HEAP_MB must be a positive whole number"):
        Resources()
