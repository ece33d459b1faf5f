"""Models as folders of plain files, under a versioned manifest."""

import json
import shutil
import tempfile
import zlib
from pathlib import Path
from typing import Any

from ccglab_bridge import __version__
from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.data.ready_tables import READY_TABLES
from ccglab_bridge.data.tags import table_tags
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import read_text, write_text
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.registry import LEARNERS

FORMAT = 1
MANIFEST = "model.json"
_KIND = "ccglab-bridge model"
_TABLE = "table.json"
_AGAIN = "learn the model again"


def check_destination(folder: str | Path) -> None:
    """Raise `InputError` unless `folder` is new, empty, or a model with nothing else in it."""
    target = Path(folder)
    if not target.exists():
        return
    if not target.is_dir():
        raise InputError("is a file; a model is a folder, so choose another name", folder)
    if target.samefile(Path.cwd()):
        raise InputError("is the current folder, which a model would replace; choose another folder", folder)
    present = set(_files(target))
    if not present:
        return
    try:
        ours = {MANIFEST, *_read_manifest(target)["files"]}
    except InputError:
        raise InputError(
            "exists and is not a model that can be replaced; choose another folder", folder
        ) from None
    if others := sorted(present - ours):
        raise InputError(
            f"holds {others[0]}, which is no part of the model; move it or choose another folder", folder
        )


def write_model(model: Model, folder: str | Path) -> None:
    """Write a model folder. An earlier model there stays whole until the new one is."""
    check_destination(folder)
    try:
        _replace(model, Path(folder).resolve())
    except OSError as error:
        error.filename = str(folder)
        raise


def _replace(model: Model, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".partial-{target.name}-", dir=target.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        _write(model, new)
        try:
            if target.exists():
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                shutil.move(old, target)


def read_model(folder: Path) -> Model:
    manifest = _read_manifest(folder)
    for name, checksum in manifest["files"].items():
        if not (folder / name).is_file():
            raise InputError(f"the model is damaged: {name} is missing; {_AGAIN}", folder)
        if _checksum(folder / name) != checksum:
            reason = f"the model is damaged: {name} has changed since it was saved; restore it, or {_AGAIN}"
            raise InputError(reason, folder)
    try:
        table = json.loads(read_text(folder / _TABLE))
        learned = LEARNERS[manifest["method"]].load(folder)
        spelling = Normalizer.from_json(table["spelling"])
        return Model(learned, spelling, frozenset(table["forms"]), tuple(table_tags(table["tags"]).values()))
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"the model is damaged ({error!r}); {_AGAIN}", folder) from None


def _files(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())


def _checksum(path: Path) -> int:
    """CRC-32, blind to the line endings that version control may give a text file."""
    data = path.read_bytes()
    return zlib.crc32(data.replace(b"\r\n", b"\n") if path.suffix in (".json", ".ccg") else data)


def _write(model: Model, folder: Path) -> None:
    model.save(folder)
    table = {"spelling": model.spelling.to_json(), "tags": model.bundles, "forms": sorted(model.forms)}
    write_text(folder / _TABLE, json.dumps(table, ensure_ascii=False) + "\n")
    manifest = {
        "kind": _KIND,
        "format": FORMAT,
        "method": model.method,
        "written_by": __version__,
        "files": {name: _checksum(folder / name) for name in _files(folder)},
    }
    write_text(folder / MANIFEST, json.dumps(manifest, indent=2) + "\n")


def _read_manifest(folder: Path) -> dict[str, Any]:
    if not folder.exists():
        raise InputError(
            f"no such model; name a folder that `learn` wrote, or {' or '.join(READY_TABLES)}", folder
        )
    if not (folder / MANIFEST).is_file():
        raise InputError(f"not a model: a model is a folder with a {MANIFEST}, as `learn` writes it", folder)
    path = folder / MANIFEST
    try:
        manifest = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"the model is damaged: {error.msg}; {_AGAIN}", path, error.lineno) from None
    match manifest:
        case {"kind": str(kind), "format": int(version)} if kind == _KIND and version > FORMAT:
            reason = f"the model has format {version} and this release reads {FORMAT}; upgrade ccglab-bridge"
            raise InputError(reason, folder)
        case {"kind": str(kind), "format": int(), "method": str(method), "files": dict()} if (
            kind == _KIND and method in LEARNERS
        ):
            return dict(manifest)
    raise InputError("not the manifest of a ccglab-bridge model", path)
