import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from ccglab_bridge.data.download import CHECKSUMS, download
from ccglab_bridge.errors import BridgeError

TABLE = b"ev\tpos=N,num=PL\tevler\n"
SUMS = {"table": hashlib.sha256(TABLE).hexdigest()}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder, and its address on a loopback server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = tmp_path / "mirror"
    folder.mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_table_is_fetched_once_and_a_changed_one_is_kept(tmp_path, mirror):
    folder, url = mirror
    (folder / "table").write_bytes(TABLE)
    [path] = download(tmp_path / "data", url, SUMS)
    assert (path, path.read_bytes()) == (tmp_path / "data/sigmorphon2016/table", TABLE)
    (folder / "table").unlink()
    assert download(tmp_path / "data", url, SUMS) == [path]
    path.write_text("my corrections")
    with pytest.raises(BridgeError, match="move it away"):
        download(tmp_path / "data", url, SUMS)
    assert path.read_text() == "my corrections"


@pytest.mark.parametrize(("served", "message"), [(b"other", "published checksum"), (None, "404")])
def test_a_wrong_or_missing_file_is_not_saved(run, tmp_path, mirror, served, message):
    folder, url = mirror
    if served:
        (folder / "turkish-task1-train").write_bytes(served)
    result = run("download", "--data", tmp_path / "data", "--url", url)
    assert result.exit_code == 1
    assert message in result.stderr
    assert not list((tmp_path / "data/sigmorphon2016").iterdir())


def test_the_checksums_are_those_of_the_published_tables(run, tmp_path, mirror, shared):
    folder, url = mirror
    (folder / "data").symlink_to(shared / "data/sigmorphon2016")
    result = run("download", "--data", tmp_path / "data", "--url", f"{url}/data/")
    assert result.stdout.split() == [str(tmp_path / "data/sigmorphon2016" / name) for name in CHECKSUMS]
