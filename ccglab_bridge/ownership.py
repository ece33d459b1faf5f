"""Which files a command may replace: one rule for models, runs, exports and the files beside a stem.

A command records a checksum of each file that it writes. A file that still has its recorded checksum
is ours. Any other file is a person's work, and only `force` replaces it. A folder is ours if it is new,
is empty, or holds the record; no other folder is written into, even by force.
"""

import hashlib
import json
import shutil
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from ccglab_bridge.errors import InputError
from ccglab_bridge.files import PARTIAL, scratch_beside, write_text

Checksums: TypeAlias = Mapping[str, str | int]
"""By file name within a folder: SHA-256 in hexadecimal, or the CRC-32 that models keep."""

_CLUTTER = (PARTIAL, ".lock", ".DS_Store", "Thumbs.db", "desktop.ini")
_BLOCK_BYTES = 1 << 16


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def crc32(path: Path) -> int:
    """Quick enough to check on every load, and blind to the line endings that version control may give."""
    if path.suffix in (".json", ".ccg"):
        return zlib.crc32(path.read_bytes().replace(b"\r\n", b"\n"))
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return checksum


def file_names(folder: Path) -> list[str]:
    """Every file under `folder`, but for what file managers and stopped commands leave."""
    files = (path for path in folder.rglob("*") if not path.is_dir() and not path.name.startswith(_CLUTTER))
    return sorted(path.relative_to(folder).as_posix() for path in files)


def require_our_folder(folder: Path, kind: str, has_record: bool) -> None:
    """Raise `InputError` unless `folder` can take a `kind` of output, such as "model"."""
    if folder.is_file():
        raise InputError(f"is a file, and the {kind} is a folder; choose another name", folder)
    in_use = folder.exists() and any(not path.name.startswith(_CLUTTER) for path in folder.iterdir())
    if in_use and not has_record:
        raise InputError(f"holds other files; choose another folder for the {kind}, new or empty", folder)


def protect(
    folder: Path,
    names: Iterable[str],
    *records: Checksums,
    new: Mapping[str, str] | None = None,
    advice: str = "Move it, or choose another output",
    digest: Callable[[Path], str] = sha256,
) -> None:
    """Raise `InputError` if any of the files `names` exists and is not as one of the `records` has it.

    `new` has the checksums of what will be written, since writing the same bytes again loses nothing.
    """

    def is_ours(name: str) -> bool:
        known = (record[name] for record in (*records, new or {}) if name in record)
        return any(each == (crc32 if isinstance(each, int) else digest)(folder / name) for each in known)

    if theirs := [name for name in sorted(names) if (folder / name).is_file() and not is_ours(name)]:
        first, *others = theirs
        was_ours = any(first in record for record in records)
        found = "was edited after it was written" if was_ours else "was not written by this command"
        also = f" (also: {', '.join(others)})" if others else ""
        raise InputError(f"{found}, so it is kept{also}. {advice}; --force goes ahead", folder / first)


def read_record(path: Path) -> dict[str, str]:
    """A record that is missing or damaged vouches for no file."""
    try:
        return dict(json.loads(path.read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def add_to_record(path: Path, checksums: Mapping[str, str]) -> None:
    files = dict(sorted({**read_record(path), **checksums}.items()))
    about = "ccglab-bridge replaces these files only while they have these checksums."
    write_text(path, json.dumps({"about": about, "files": files}, indent=2) + "\n")


def record_beside(stem: Path) -> Path:
    """The hidden record of the files that share a stem, such as `lex.ccg` and `lex.ind`."""
    return stem.with_name(f".{stem.name}.ccglab-bridge")


@contextmanager
def writing_files(record: Path, force: bool = False, named: Collection[str] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose files then move beside `record`: all of them, or none.

    The user asked for the files `named` by name, so those are replaced whatever they hold.
    """
    folder = record.parent
    with scratch_beside(record) as scratch:
        scratch.mkdir()
        yield scratch
        new = {name: sha256(scratch / name) for name in file_names(scratch)}
        if not force:
            protect(folder, new.keys() - set(named), read_record(record), new=new)
        for name in new:
            (scratch / name).replace(folder / name)
        add_to_record(record, new)


@contextmanager
def replacing_folder(folder: Path, old_files: Collection[str]) -> Iterator[Path]:
    """Yield an empty folder that then takes the place of `folder`, which stays whole until then.

    Files in `folder` that are neither `old_files` nor written anew are carried over.
    """
    target = folder.resolve()
    try:
        with scratch_beside(target) as scratch:
            new, old = scratch / "new", scratch / "old"
            new.mkdir(parents=True)
            yield new
            for name in set(file_names(target)) - {*old_files, *file_names(new)}:
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(target / name, new / name, follow_symlinks=False)
            try:
                if target.exists():
                    target.rename(old)
                new.rename(target)
            finally:
                if old.exists() and not target.exists():
                    shutil.move(old, target)
    except OSError as error:
        error.filename = str(folder)
        raise
