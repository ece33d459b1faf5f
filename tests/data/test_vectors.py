import gzip
import os
import pickle
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given, strategies as st

from ccglab_bridge.data.corpus import streams
from ccglab_bridge.data.corpus.vectors import Vectors, read_vectors, write_vectors
from ccglab_bridge.data.embedding import Word2Vec, embed
from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.errors import BridgeError, InputError

TEXT = "2 2\nev 3 4\ngöl 0 -2e0\n"
NORMAL = Normalizer(dotless=True, drops_apostrophe="always").normal


def read(tmp_path, content, name="words.vec", **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_vectors(tmp_path / name, **options)


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", " \n\n"),
        TEXT.replace(" ", "\t"),
        TEXT.rstrip(),
        unicodedata.normalize("NFD", TEXT),
        TEXT.upper(),
    ],
)
@pytest.mark.parametrize("name", ["words.vec", "words.bin"])
def test_text_as_tools_save_it(tmp_path, content, name):
    vectors = read(tmp_path, content, name, normal=NORMAL)
    assert vectors.words == ["ev", "göl"]
    assert vectors.cosine("ev", "göl") == -0.8
    assert vectors.cosine("ev", "kol") is None


def test_a_missing_header_is_named(tmp_path, caplog):
    assert read(tmp_path, TEXT[4:]).words == ["ev", "göl"]
    assert "words.vec:1: no header" in caplog.text


def test_the_plain_spelling_wins_over_capitals(tmp_path):
    vectors = read(tmp_path, "4 1\nEv 1\nev 2\nVan'da 3\nVAN'DA 4\n", normal=NORMAL)
    assert dict(zip(vectors.words, vectors.matrix[:, 0], strict=True)) == {"ev": 2, "vanda": 3}


def test_respelled_words_can_be_written_again(tmp_path):
    vectors = read(tmp_path, "3 1\n\u00a0 1\nA\u00a0B 2\nEv 3\n", normal=NORMAL)
    write_vectors(vectors, tmp_path / "again.bin")
    assert read_vectors(tmp_path / "again.bin").words == ["\u00a0", "A\u00a0B", "ev"]


def test_only_wanted_words_are_kept(tmp_path):
    vectors = read(tmp_path, gzip.compress(TEXT.encode()), "words.vec.gz", wanted={"göl"})
    assert vectors.matrix.tolist() == [[0, -2]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"2 2\nev 0.1 0.2\nku\xc5 0.3 0.4\n", ":3: not UTF-8"),
        ("1 2\nev 0.1\n", ":2: expected a word and 2 numbers, found 1"),
        ("1 2\nev 0,1 0,2\n", ":2: .* found '0,1'"),
        ("2 2\nev 1 1\ngöl 1 nan\n", ":3: the vector of göl"),
        ("3 2\nev 0.1 0.2\n", "promises 3 vectors, but the file has 1"),
        (b"2 2\nev " + np.ones(2, "<f4").tobytes() + b"\nkol \0\0", "promises 2 vectors"),
        (b"1 1\nku\xc5 \0\0\0\0", ":2: .* not UTF-8"),
        ("ev göl kol\n", ":1: expected a word, then numbers"),
        ("", "holds no vectors"),
        (pickle.dumps({}), "pickle"),
        (b"\xba\x16\x4f\x2f\x0c", "fastText model"),
    ],
)
def test_faults_are_named_with_their_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@given(st.lists(st.sampled_from([b"2 1\n", b"0 0\n", b"ev", b" ", b"\n", b"1", b"\0\0\x80?", b"\xff", b"-"])))
def test_any_bytes_give_vectors_or_our_error(tmp_path_factory, parts):
    try:
        vectors = read(tmp_path_factory.getbasetemp(), b"".join(parts), "fuzz.bin")
    except InputError as error:
        assert "fuzz.bin" in str(error)
    else:
        assert len(vectors.matrix) == len(vectors.words) > 0


@pytest.mark.parametrize("name", ["out.bin", "out.txt", "out.bin.gz", "out.vec.xz"])
def test_files_round_trip_exactly(tmp_path, monkeypatch, name):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 200)
    words = ["nil", "007", "ığ", "a\u00a0b", *(f"w{n}" for n in range(40))]
    matrix = np.random.default_rng(1).normal(size=(len(words), 5)).astype(np.float32)
    write_vectors(Vectors(words, matrix), tmp_path / name)
    back = read_vectors(tmp_path / name)
    assert back.words == words
    assert np.array_equal(back.matrix, matrix)


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text("el eller elde ellerde\ngöl göller gölde\n" * 200, encoding="utf-8")
    return path


def test_embed_gives_gensims_own_vectors_in_a_file_that_gensim_reads(tmp_path, corpus):
    from gensim import models

    settings = Word2Vec(dimensions=8, epochs=2, skip_gram=True, seed=7)
    assert embed([corpus], tmp_path / "ours.bin", settings).tokens == 1400
    lines = models.word2vec.LineSentence(corpus)
    direct = models.Word2Vec(vector_size=8, min_count=1, sg=1, seed=7, workers=1)
    direct.build_vocab(lines)
    direct.train(lines, total_words=1400, epochs=2)
    ours = models.KeyedVectors.load_word2vec_format(tmp_path / "ours.bin", binary=True)
    assert ours.index_to_key == direct.wv.index_to_key
    assert np.array_equal(ours.vectors, direct.wv.vectors)


def test_the_seed_alone_decides_the_bytes(run, tmp_path, corpus):
    def arguments(name, seed):
        return ["embed", corpus, "-o", tmp_path / name, "--epochs", "2", "--seed", seed]

    environment = {**os.environ, "PYTHONHASHSEED": "2", "LC_ALL": "C"}
    subprocess.run(
        [sys.executable, "-m", "ccglab_bridge", *arguments("a.vec", "7")], env=environment, check=True
    )
    run(*arguments("b.vec", 7))
    run(*arguments("c.vec", 8))
    first, same, other = ((tmp_path / f"{name}.vec").read_bytes() for name in "abc")
    assert first == same != other


def test_embed_says_why_it_cannot_start(tmp_path, corpus, monkeypatch):
    with pytest.raises(InputError, match="no word occurs 999 times"):
        embed([corpus], tmp_path / "out.bin", Word2Vec(min_count=999))
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(BridgeError, match="pip install"):
        embed([corpus], tmp_path / "out.bin")
    assert list(tmp_path.iterdir()) == [corpus]


@pytest.mark.parametrize(("header", "cause"), [(b"1 99999999\n", "dimensions"), (b"1 2\n", "no word ends")])
def test_a_binary_file_that_would_be_held_whole_is_refused(tmp_path, header, cause):
    (tmp_path / "vectors.bin").write_bytes(header + b"\x01" * 300_000)
    with pytest.raises(InputError, match=cause):
        read_vectors(tmp_path / "vectors.bin")
