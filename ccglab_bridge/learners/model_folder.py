"""Models as folders of plain files, under a versioned manifest."""

import json
from pathlib import Path
from typing import Any

from ccglab_bridge import __version__
from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.data.ready_tables import READY_TABLES
from ccglab_bridge.data.tags import table_tags
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import clear_leftovers, read_text, write_text
from ccglab_bridge.learners.context.deferred import with_saved_context
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.registry import LEARNERS
from ccglab_bridge.ownership import crc32, file_names, protect, replacing_folder, require_our_folder

FORMAT = 2
MANIFEST = "model.json"
GRAMMAR = "grammar.ccg"
_KIND = "ccglab-bridge model"
_TABLE = "table.json"
_AGAIN = "learn the model again"
_CORRECTING = (
    "To make a correction count, put the right rows in a table and run "
    "`ccglab-bridge learn TABLE --lexicon {folder} -o NEW`, which also reads the edited grammar"
)


def check_destination(folder: str | Path, force: bool = False) -> list[str]:
    """The files of the model in `folder`, if any. Raises `InputError` if saving there would lose work."""
    target = Path(folder)
    clear_leftovers(target.resolve())
    if target.exists() and target.samefile(Path.cwd()):
        raise InputError("is the current folder, which a model would replace; choose another folder", folder)
    try:
        recorded = _read_manifest(target)["files"]
    except InputError:
        require_our_folder(target, "model", has_record=False)
        return []
    if not force:
        advice = f"Move it, or choose another output. {_CORRECTING.format(folder=target)}"
        protect(target, set(file_names(target)) - {MANIFEST}, recorded, advice=advice)
    return list(recorded)


def write_model(model: Model, folder: str | Path, force: bool = False) -> None:
    """Write a model folder. An earlier model there stays whole until the new one is."""
    with replacing_folder(Path(folder), check_destination(folder, force)) as new:
        _write(model, new)


def has_edited_grammar(folder: Path) -> bool:
    return bool(crc32(folder / GRAMMAR) != _read_manifest(folder)["files"].get(GRAMMAR))


def read_model(folder: Path, allow_edited_grammar: bool = False) -> Model:
    manifest = _read_manifest(folder)
    for name, checksum in manifest["files"].items():
        if not (folder / name).is_file():
            raise InputError(f"the model is damaged: {name} is missing; {_AGAIN}", folder)
        if crc32(folder / name) != checksum and not (allow_edited_grammar and name == GRAMMAR):
            advice = _CORRECTING.format(folder=folder)
            raise InputError(
                f"{name} has changed since it was saved, so it no longer fits the model. {advice}", folder
            )
    try:
        table = json.loads(read_text(folder / _TABLE))
        learned = LEARNERS[manifest["method"]].load(folder)
        spelling = Normalizer.from_json(table["spelling"])
        model = Model(learned, spelling, frozenset(table["forms"]), tuple(table_tags(table["tags"]).values()))
        return with_saved_context(model, folder, manifest["files"])
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"the model is damaged ({error!r}); {_AGAIN}", folder) from None


def _write(model: Model, folder: Path) -> None:
    model.save(folder)
    if model.context:
        model.context().save(folder)
    table = {"spelling": model.spelling.to_json(), "tags": model.bundles, "forms": sorted(model.forms)}
    write_text(folder / _TABLE, json.dumps(table, ensure_ascii=False) + "\n")
    manifest = {
        "kind": _KIND,
        "format": FORMAT,
        "method": model.method,
        "written_by": __version__,
        "files": {name: crc32(folder / name) for name in file_names(folder)},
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
