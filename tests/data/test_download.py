import gzip
import hashlib
import threading
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer, SimpleHTTPRequestHandler

import pytest

from ccglab_bridge.data.download import CHECKSUMS, download, download_vectors
from ccglab_bridge.errors import BridgeError

TABLE = b"ev\tpos=N,num=PL\tevler\n"
SUMS = {"table": hashlib.sha256(TABLE).hexdigest()}


VECTORS = gzip.compress(b"2 2\nev 0.5 1\nevler 1 0.5\n")


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@contextmanager
def serving(handler):
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def mirror(tmp_path):
    """A folder, and its address on a loopback server."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    with serving(partial(SimpleHTTPRequestHandler, directory=folder)) as url:
        yield folder, url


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
    assert not list((tmp_path / "data/sigmorphon2016").glob("*task*"))


def test_the_checksums_are_those_of_the_published_tables(run, tmp_path, mirror, shared):
    folder, url = mirror
    (folder / "data").symlink_to(shared / "data/sigmorphon2016")
    result = run("download", "--data", tmp_path / "data", "--url", f"{url}/data/")
    assert result.stdout.split() == [str(tmp_path / "data/sigmorphon2016" / name) for name in CHECKSUMS]


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_of_vectors_goes_on_where_it_stopped(tmp_path, resumes):
    asked = []

    class Flaky(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.headers["Range"])
            start = int(asked[-1][6:-1]) if asked[-1] and resumes else 0
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", len(VECTORS) - start)
            self.end_headers()
            self.wfile.write(VECTORS[start : None if asked[-1] else 20])

    with serving(Flaky) as url:
        with pytest.raises(BridgeError, match="the same command resumes"):
            download_vectors(tmp_path, url)
        assert not (tmp_path / "cc.tr.300.vec.gz").exists()
        assert download_vectors(tmp_path, url).read_bytes() == VECTORS
        download_vectors(tmp_path, url)
    assert asked == [None, "bytes=20-"]


@pytest.mark.parametrize(
    "served", [b"<html>", VECTORS[:-6] + b"spoilt", gzip.compress(b"3 2\nev 0.5 1\n")], ids="abc"
)
def test_damaged_vectors_are_not_saved(tmp_path, mirror, served):
    folder, url = mirror
    (folder / "vectors").write_bytes(served)
    with pytest.raises(BridgeError, match="nothing was saved"):
        download_vectors(tmp_path / "data", f"{url}/vectors")
    assert not list((tmp_path / "data").glob("*cc.tr*"))
