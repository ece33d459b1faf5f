"""Which tables, scheme, text and vectors a run uses."""

from dataclasses import dataclass, replace
from pathlib import Path

from ccglab_bridge.data.corpus.streams import expand_folders
from ccglab_bridge.data.download import FOLDER, VECTORS
from ccglab_bridge.data.scheme_learning import LEARNED
from ccglab_bridge.data.schemes import DEFAULT_SCHEME, scheme_path
from ccglab_bridge.errors import InputError

DEFAULT_DATA = Path("data")
THESIS_LANGUAGE = "turkish"
WHERE_TO_GET_VECTORS = (
    f"`make data` fetches the public Turkish vectors, {VECTORS} of https://fasttext.cc. Or put Turkish "
    "text in the data folder's corpus/, or pass CORPUS=PATH (--corpus) or VECTORS=FILE (--vectors)."
)
_PARTS = ("train", "dev", "test")


@dataclass(frozen=True, slots=True)
class Sources:
    tables: tuple[Path, ...]
    """The training table, then any held-out ones; none for the treebank's analyses."""
    language: str | None
    """SIGMORPHON's name for it, if the tables are SIGMORPHON's."""
    scheme: Path | None
    """None if it is to be learned."""
    corpus: tuple[Path, ...] = ()
    vectors: Path | None = None
    treebank_text: bool = False

    @property
    def is_turkish(self) -> bool:
        return not self.tables or self.language == THESIS_LANGUAGE or self.scheme == scheme_path()

    @property
    def description(self) -> str:
        words = ", ".join(path.name for path in self.tables) or "turkish-treebanks"
        words = f"SIGMORPHON 2016 {self.language.capitalize()}" if self.language else words
        if self.vectors:
            return f"{words}, with the vectors of {self.vectors.name}"
        if not self.corpus:
            return f"{words}, with {'vectors from its own sentences' if self.treebank_text else 'no vectors'}"
        text = self.corpus[0].name if len(self.corpus) == 1 else f"{len(self.corpus)} corpus files"
        return f"{words}, with vectors from {text}"


def sigmorphon_tables(data: Path, language: str = THESIS_LANGUAGE) -> tuple[Path, ...]:
    for folder in (data / FOLDER, data):
        paths = tuple(folder / f"{language}-task1-{part}" for part in _PARTS)
        if any(path.exists() for path in paths):
            for path in paths:
                if not path.is_file():
                    raise InputError("is missing; `make data` (ccglab-bridge download) fetches it", path)
            return paths
    return ()


def _tables(names: list[str], folder: Path | None) -> tuple[tuple[Path, ...], str | None]:
    if len(names) > 1 or not names[0].isalpha() or Path(names[0]).is_file():
        return tuple(map(Path, names)), None
    language = names[0].lower()
    if folder and (tables := sigmorphon_tables(folder, language)):
        return tables, language
    if language == THESIS_LANGUAGE:
        return (), None
    raise InputError(
        f"no table {names[0]}, and no {language}-task1-train in {folder or DEFAULT_DATA}; "
        "`make data` (ccglab-bridge download) fetches turkish, finnish and hungarian"
    )


def find_sources(
    data: str | Path | None, tables: list[str], scheme: str, corpus: list[str], vectors: str
) -> Sources:
    """The files for these keys of a recipe. `data` may hold tables, and Turkish text or vectors."""
    folder = None if data is None else Path(data)
    if folder and not folder.is_dir():
        raise InputError("no such data folder; `make data` (ccglab-bridge download) creates one", folder)
    paths, language = _tables(tables, folder)
    if scheme == "auto":
        scheme = DEFAULT_SCHEME if language == THESIS_LANGUAGE or not paths else LEARNED
    words = Sources(paths, language, None if scheme == LEARNED else scheme_path(scheme))
    if corpus and vectors != "auto":
        raise InputError("give a corpus or vectors, not both")
    if vectors == "none":
        return words
    if vectors != "auto":
        if not Path(vectors).is_file():
            raise InputError("no such file of vectors", vectors)
        return replace(words, vectors=Path(vectors))
    if corpus:
        return replace(words, corpus=tuple(expand_folders(corpus)))
    if folder and words.is_turkish and any((folder / "corpus").glob("[!.]*")):
        return replace(words, corpus=tuple(expand_folders([folder / "corpus"])))
    if folder and words.is_turkish and (folder / VECTORS).is_file():
        return replace(words, vectors=folder / VECTORS)
    return replace(words, treebank_text=not paths)
