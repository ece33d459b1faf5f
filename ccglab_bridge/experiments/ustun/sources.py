"""Which tables, text and vectors a run uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ccglab_bridge.data.corpus.streams import expand_folders
from ccglab_bridge.data.download import FOLDER
from ccglab_bridge.errors import InputError

DEFAULT_DATA = Path("data")
TABLES = ("turkish-task1-train", "turkish-task1-dev", "turkish-task1-test")
WHERE_TO_GET_VECTORS = (
    "Public Turkish vectors: cc.tr.300.vec.gz at https://fasttext.cc/docs/en/crawl-vectors.html; pass the "
    "file as VECTORS=FILE (--vectors). Or put Turkish text in the data folder's corpus/, or pass it as "
    "CORPUS=PATH (--corpus)."
)
NOT_COMPARABLE = (
    "This small run, on the Turkish Web Treebank, is not comparable with the thesis. For the thesis's "
    "words run `make data` (ccglab-bridge download), then supply a large corpus or vectors."
)
_OTHER_CORPUS = (
    "The thesis's own corpus is BOUN (Sak, Güngör and Saraçlar 2008; 361M tokens), which its authors hold; "
    "given a copy, pass it as CORPUS=PATH (--corpus)."
)


@dataclass(frozen=True, slots=True)
class Sources:
    tables: tuple[Path, ...]
    """SIGMORPHON's train, dev and test files; none for the treebank's analyses."""
    corpus: tuple[Path, ...]
    """None of these, and no vectors, means the treebank's sentences."""
    vectors: Path | None

    @property
    def description(self) -> str:
        words = "SIGMORPHON 2016 Turkish" if self.tables else "turkish-treebanks"
        if self.vectors:
            return f"{words}, with the vectors of {self.vectors.name}"
        if not self.corpus:
            return f"{words}, with vectors from its own sentences"
        text = self.corpus[0].name if len(self.corpus) == 1 else f"{len(self.corpus)} corpus files"
        return f"{words}, with vectors from {text}"

    @property
    def advice(self) -> str:
        return _OTHER_CORPUS if self.tables else f"{NOT_COMPARABLE} {WHERE_TO_GET_VECTORS}"


def sigmorphon_tables(data: Path) -> tuple[Path, ...]:
    for folder in (data / FOLDER, data):
        paths = tuple(folder / name for name in TABLES)
        if any(path.exists() for path in paths):
            for path in paths:
                if not path.is_file():
                    raise InputError("is missing; `make data` (ccglab-bridge download) fetches it", path)
            return paths
    return ()


def find_sources(
    data: str | Path | None = None, corpus: Sequence[str | Path] = (), vectors: str | Path | None = None
) -> Sources:
    """What `data` holds (`sigmorphon2016/`, `corpus/`); `corpus` or `vectors` override its text."""
    folder = None if data is None else Path(data)
    if folder and not folder.is_dir():
        raise InputError("no such data folder; `make data` (ccglab-bridge download) creates one", folder)
    tables = sigmorphon_tables(folder) if folder else ()
    if vectors is not None:
        if corpus:
            raise InputError("give a corpus or vectors, not both")
        if not Path(vectors).is_file():
            raise InputError("no such file of vectors", vectors)
        return Sources(tables, (), Path(vectors))
    if not corpus and folder and any((folder / "corpus").glob("[!.]*")):
        corpus = [folder / "corpus"]
    if tables and not corpus:
        raise InputError(f"has SIGMORPHON's tables, but no corpus or vectors. {WHERE_TO_GET_VECTORS}", folder)
    return Sources(tables, tuple(expand_folders(corpus)), None)
