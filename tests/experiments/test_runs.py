import threading

import pytest

from ccglab_bridge.errors import InputError
from ccglab_bridge.experiments.runs import RESULTS, open_run, read_json, read_results, write_json


class Shout:
    """A stage that counts how often it really runs."""

    def __init__(self, tmp_path):
        self.source, self.calls = tmp_path / "source.txt", 0
        self.source.write_text(f"ev {tmp_path.name}")

    def work(self, folder):
        self.calls += 1
        (folder / "loud.txt").write_text(self.source.read_text()[:2].upper())
        return {"letters": 2}

    def __call__(self, out, **options):
        with open_run(out, "test") as run:
            assert run.stage("shout", self.work, [self.source], **options) == {"letters": 2}
        return self.calls, (out / "loud.txt").read_text()


def test_a_stage_runs_again_only_when_something_changed(tmp_path):
    shout, out = Shout(tmp_path), tmp_path / "run"
    assert shout(out) == shout(out) == (1, "EV")
    shout.source.touch()
    assert shout(out) == (1, "EV")
    shout.source.write_text("el")
    assert shout(out) == (2, "EL")
    assert shout(out, settings={"seed": 2}) == (3, "EL")
    (out / "loud.txt").unlink()
    assert shout(out, settings={"seed": 2}) == (4, "EL")
    assert read_json(out / "manifests/shout.json")["recipe"]["settings"] == {"seed": 2}
    (out / "manifests/shout.json").write_text("{")
    assert shout(out, settings={"seed": 2}) == (5, "EL")


def test_a_cached_stage_serves_other_runs_unless_damaged(tmp_path):
    shout = Shout(tmp_path)
    assert shout(tmp_path / "a", cached=True) == shout(tmp_path / "b", cached=True) == (1, "EV")
    (tmp_path / "a/loud.txt").write_text("edited in place")
    assert shout(tmp_path / "c", cached=True)[1] == "EV"


def test_a_cache_that_cannot_be_written_does_not_matter(tmp_path, monkeypatch):
    shout = Shout(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(shout.source))
    assert shout(tmp_path / "run", cached=True) == (1, "EV")


def test_a_failed_stage_leaves_the_earlier_files(tmp_path):
    shout, out = Shout(tmp_path), tmp_path / "run"
    shout(out)

    def interrupted(folder):
        (folder / "loud.txt").write_text("hal")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), open_run(out, "test") as run:
        run.stage("shout", interrupted)
    assert shout(out) == (1, "EV")
    with pytest.raises(InputError, match="did not finish"):
        read_results(out)


def test_nothing_of_the_users_is_overwritten(tmp_path):
    shout, out = Shout(tmp_path), tmp_path / "run"
    with pytest.raises(InputError, match="holds other files"):
        shout(tmp_path)
    assert list(tmp_path.iterdir()) == [shout.source]
    shout(out)
    with pytest.raises(InputError, match="holds a run of test"), open_run(out, "other"):
        pass
    shout.source = out / "loud.txt"
    with pytest.raises(InputError, match="also an input"):
        shout(out)


def test_a_second_run_waits_for_the_first(tmp_path):
    shout, out = Shout(tmp_path), tmp_path / "run"
    second = threading.Thread(target=shout, args=(out,))
    with open_run(out, "test"):
        second.start()
        second.join(0.1)
        assert shout.calls == 0
    second.join()
    assert shout.calls == 1


def test_a_stopped_rerun_leaves_the_finished_run_whole_and_resumes(tmp_path):
    out, written = tmp_path / "run", []

    def reproduce(seed, stop=False):
        def work(folder):
            written.append(seed)
            (folder / "grammar.txt").write_text(str(seed))
            (folder / f"only-{seed}.txt").touch()

        with open_run(out, "test") as run:
            run.stage("train", work, settings={"seed": seed})
            if stop:
                raise KeyboardInterrupt
            write_json(run / RESULTS, {"seed": seed})

    def state():
        files = sorted(path.name for path in out.glob("*.txt"))
        return read_results(out)["seed"], (out / "grammar.txt").read_text(), files

    reproduce(1)
    (out / "notes.txt").write_text("mine")
    with pytest.raises(KeyboardInterrupt):
        reproduce(2, stop=True)
    assert state() == (1, "1", ["grammar.txt", "notes.txt", "only-1.txt"])
    reproduce(2)
    reproduce(2)
    assert state() == (2, "2", ["grammar.txt", "notes.txt", "only-2.txt"])
    assert written == [1, 2]
    assert not [*out.glob(".next"), *out.rglob(".partial*")]


def test_a_full_disk_is_reported_under_the_runs_name(tmp_path):
    def fill_disk(folder):
        raise OSError(28, "No space left on device", str(folder / "grammar.ccg"))

    with pytest.raises(OSError, match="No space") as failure, open_run(tmp_path / "run", "test") as run:
        run.stage("train", fill_disk)
    assert failure.value.filename == str(tmp_path / "run")
