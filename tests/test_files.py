import pytest

from ccglab_bridge.errors import InputError
from ccglab_bridge.files import replacing, write_text


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_text(path := tmp_path / "g.ccg", "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


def test_a_file_behind_a_stream_is_not_replaced(tmp_path):
    write_text(log := tmp_path / "log", "kept")
    with log.open("a") as stream, pytest.raises(InputError, match="not a regular file"):
        write_text(f"/dev/fd/{stream.fileno()}", "new")
    assert log.read_text() == "kept"
