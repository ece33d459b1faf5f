import pytest


@pytest.fixture
def bare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CCGLAB_HOME", raising=False)


def states(result):
    lines = [line.split(":")[0].split(maxsplit=1) for line in result.stdout.splitlines() if line[0] != " "]
    return {subject: state for state, subject in lines}


def test_each_gap_has_its_remedy_and_none_is_an_error(run, bare):
    result = run("doctor")
    assert result.exit_code == 0
    missing = {subject for subject, state in states(result).items() if state == "missing"}
    assert missing == {"SBCL", "CCGlab", "SIGMORPHON 2016", "Corpus", "CHILDES"}
    for remedy in ("apt install sbcl", "github.com/bozsahin/ccglab", "make data", "fasttext.cc"):
        assert remedy in " ".join(result.stdout.split())


def test_data_is_found(run, bare, tmp_path):
    tables = [f"sigmorphon2016/turkish-task1-{part}" for part in ("train", "dev", "test")]
    for name in (*tables, "corpus/text.txt", "childes/tr-dict.txt"):
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "data" / name).write_text("ev\n")
    found = states(run("doctor"))
    assert [found[subject] for subject in ("SIGMORPHON 2016", "Corpus", "CHILDES")] == ["ok"] * 3
    (tmp_path / "data" / tables[1]).unlink()
    assert "turkish-task1-dev: is missing" in run("doctor").stdout


def test_what_is_named_but_unusable_is_an_error(run, bare, tmp_path, monkeypatch):
    (tmp_path / "sbcl").touch(mode=0o755)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "sbcl"))
    result = run("doctor", "--ccglab", tmp_path, "--data", "typo")
    assert result.exit_code == 1
    assert "not usable: SBCL, CCGlab, Data, Cache" in result.stderr


def test_a_real_ccglab_is_tried(run, ccglab_homes):
    result = run("doctor", "--ccglab", ccglab_homes[0])
    assert states(result)["SBCL"] == states(result)["CCGlab"] == "ok"
    assert "it trained an example as the Python engine does" in result.stdout
