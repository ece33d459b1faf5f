import bz2
import gzip
import lzma
import re
import tracemalloc
import unicodedata

import pytest
from hypothesis import given, strategies as st

from ccglab_bridge.data.corpus import Cleaned, Cleaner, clean, streams
from ccglab_bridge.data.orthography import turkish_lower
from ccglab_bridge.errors import InputError

CLEANER = Cleaner()
RAW = "İNEK ve IRMAK, Van'da.\n\n  “Ağaç” 1922’de öldü!\n"
CLEAN = "inek ve ırmak vanda\nağaç öldü\n"


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        (RAW, CLEAN),
        (unicodedata.normalize("NFD", RAW), CLEAN),
        ("Van’da Van'da 'Van' ''", "vanda vanda van\n"),
        ("İzmir".lower(), "izmir\n"),
        ("kita\u00adbı iyi-kötü", "kitabı iyi kötü\n"),
        ("bak https://ev.example/göl?a=b ali@posta.example www.ev.example gel", "bak gel\n"),
        (f"ev {'a' * 51} 7lt k\ufffdy göl", "ev göl\n"),
        ("ev\rgöl\r\nkol", "ev\ngöl\nkol\n"),
        ('<doc id="7"><S>Van&#39;da &ccedil;ay</S><br/> az < çok > yok', "vanda çay az çok yok\n"),
        ("12 ...\n", ""),
    ],
)
def test_cleaning(text, cleaned):
    assert CLEANER.clean(text)[0] == cleaned


def test_other_languages_keep_their_dotted_i():
    assert Cleaner(turkish=False).clean("Ilta ISO")[0] == "ilta iso\n"


@given(st.text("abIİış1'’ .,\n", max_size=40))
def test_arrays_agree_with_a_word_by_word_reading(text):
    lines = (re.findall(r"\w+", turkish_lower(re.sub("['’]", "", line))) for line in text.split("\n"))
    expected = "".join(" ".join(words) + "\n" for line in lines if (words := [*filter(str.isalpha, line)]))
    cleaned, counts = CLEANER.clean(text)
    assert cleaned == expected
    assert (counts.lines, counts.tokens) == (expected.count("\n"), len(expected.split()))


def test_plain_and_compressed_files_and_folders(tmp_path):
    folder = tmp_path / "corpus"
    folder.mkdir()
    (folder / "a.txt").write_bytes(b"\xef\xbb\xbf" + RAW.replace("\n", "\r\n").encode())
    (folder / ".DS_Store").write_bytes(b"\xff")
    for name, codec in (("b.gz", gzip), ("c.bz2", bz2), ("d.xz", lzma)):
        (folder / name).write_bytes(codec.compress(RAW.rstrip().encode()))
    assert clean([folder], tmp_path / "out.txt.gz") == Cleaned(lines=8, tokens=24, dropped=4)
    assert gzip.decompress((tmp_path / "out.txt.gz").read_bytes()).decode() == CLEAN * 4


def test_one_endless_line_takes_constant_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 4096)
    (tmp_path / "in.txt").write_text("Göl ağaç " * 200_000, encoding="utf-8")
    tracemalloc.start()
    clean([tmp_path / "in.txt"], tmp_path / "out.txt")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6_000_000
    assert (tmp_path / "out.txt").read_text(encoding="utf-8").split() == ["göl", "ağaç"] * 200_000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.txt", b"ev\n" * 3000 + "göl".encode("cp1254"), r"in.txt:3001: not UTF-8"),
        ("in.txt", b"a" * 9000, "not running text"),
        ("in.txt", b"1 2 3", "holds no words"),
        ("in.xz", lzma.compress(b"ev " * 99)[:-9], "in.xz: cannot read"),
        ("in.gz", b"ev", "in.gz: cannot read"),
        ("in.tar.gz", b"", "unpack it first"),
    ],
    ids=range(6),
)
def test_bad_input_leaves_the_earlier_output(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 4096)
    (tmp_path / name).write_bytes(content)
    (tmp_path / "out.txt").write_text("earlier")
    with pytest.raises(InputError, match=message):
        clean([tmp_path / name], tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


def test_the_command_cleans_but_never_in_place(run, tmp_path):
    raw = tmp_path / "raw.txt"
    raw.write_text(RAW, encoding="utf-8")
    assert "6 words in 2 lines" in run("clean", raw, "-o", tmp_path / "out.txt").stderr
    assert "also an input" in run("clean", raw, "-o", raw).stderr
    assert raw.read_text(encoding="utf-8") == RAW
