"""Run folders: stages that leave files with a manifest, and are skipped while nothing has changed."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeAlias

from ccglab_bridge import __version__
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import (
    cache_folder,
    code_checksum,
    locked,
    read_text,
    refuse_overwrite,
    replacing,
    write_text,
)
from ccglab_bridge.ownership import add_to_record, protect, read_record, require_our_folder, sha256

logger = logging.getLogger(__name__)

FORMAT = 1
MARKER = "run.json"
RESULTS = "results.json"
RECORD = ".written.json"
"""The checksums of the files that no stage writes: the results and the report."""
_CHECKSUMS = ".checksums.json"
_SCRATCH = ".partial"
_DRAFT = ".next"
_MANIFESTS = "manifests"
_LOCK = ".lock"
_MANIFEST = "manifest.json"
_CACHED_PER_STAGE = 4

Json: TypeAlias = dict[str, Any]
Work: TypeAlias = Callable[[Path], Json | None]
"""Writes a stage's files into the empty folder that it is given; may return figures to keep."""


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def write_json_lines(path: Path, records: Iterable[object]) -> None:
    write_text(path, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))


def _object(text: str, path: Path, line: int = 1) -> Json:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON: {error.msg}", path, line + error.lineno - 1) from None
    if not isinstance(value, dict):
        raise InputError("not a JSON object", path, line)
    return value


def read_json(path: Path) -> Json:
    return _object(read_text(path), path)


def read_json_lines(path: Path) -> list[Json]:
    lines = enumerate(read_text(path).split("\n"), 1)
    return [_object(text, path, number) for number, text in lines if text.strip()]


def _read_or_empty(path: Path) -> Json:
    """Bookkeeping that is missing or damaged only means that work is done again."""
    try:
        return read_json(path)
    except InputError:
        return {}


def is_run(folder: str | Path) -> bool:
    return _read_or_empty(Path(folder) / MARKER).get("kind") == "run"


def _require_known_format(folder: Path) -> None:
    if read_json(folder / MARKER).get("format") != FORMAT:
        raise InputError("was written by a later release; upgrade ccglab-bridge", folder)


def read_results(folder: str | Path) -> Json:
    """The `results.json` of a finished run."""
    folder = Path(folder)
    if not is_run(folder):
        raise InputError("is not a run folder; `reproduce --out` writes one", folder)
    _require_known_format(folder)
    if not (folder / RESULTS).exists():
        raise InputError("this run did not finish; run `reproduce` again to resume it", folder)
    return read_json(folder / RESULTS)


def _link_or_copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    scratch = folder / _SCRATCH
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


class Run:
    """A locked run folder; see `open_run`."""

    def __init__(self, folder: Path, home: Path, force: bool) -> None:
        self.folder = folder
        """Where the stages write: `home`, or a draft while `home` holds a finished run."""
        self._home = home
        self._force = force
        self._checksums = _read_or_empty(folder / _CHECKSUMS)

    def __truediv__(self, name: str) -> Path:
        return self.folder / name

    def stage(
        self,
        name: str,
        work: Work,
        inputs: Sequence[Path] = (),
        settings: Mapping[str, object] | None = None,
        cached: bool = False,
    ) -> Json:
        """Do `work` unless its files stand from the same inputs and settings; return its figures.

        A `cached` stage also shares its files with other runs, through the user's cache folder. It is
        too costly to redo on every edit of this package, so only a new release outdates it.
        """
        recipe = {
            "stage": name,
            "version": __version__,
            "code": None if cached else code_checksum(),
            "settings": json.loads(json.dumps(settings or {})),
            "inputs": [[path.name, self._checksum(path)] for path in inputs],
        }
        manifest_path = self.folder / _MANIFESTS / f"{name}.json"
        manifest = _read_or_empty(manifest_path)
        if self._stands(manifest, recipe, self.folder):
            logger.info("%s: unchanged", name)
        else:
            with _scratch(self.folder) as scratch:
                stale = manifest.get("outputs", {})
                manifest = (self._through_cache if cached else self._make)(recipe, work, scratch)
                self._install(scratch, manifest["outputs"], stale, inputs)
            write_json(manifest_path, manifest)
        write_json(self.folder / _CHECKSUMS, self._checksums)
        figures: Json = manifest["figures"]
        return figures

    def protect_edits(self, new: Json | None = None) -> None:
        """Stop if a file of the run was edited, or if one of the user's has the name of a `new` file."""
        if not self._force:
            # While a draft is moving in, each file is as either the run or the draft recorded it.
            recorded, drafted = _outputs(self._home), _outputs(self._home / _DRAFT)
            recorded |= read_record(self._home / RECORD)
            coming = drafted | (new or {})
            protect(self._home, recorded | coming, recorded, new=coming, digest=self._checksum)

    def _checksum(self, path: Path) -> str:
        """SHA-256, remembered by inode, size and time so that large files are read once."""
        try:
            status = path.stat()
            identity = f"{status.st_dev}:{status.st_ino}"
            state = [status.st_size, status.st_mtime_ns]
            if self._checksums.get(identity, [])[:2] != state:
                self._checksums[identity] = [*state, sha256(path)]
        except OSError as error:
            raise InputError(f"cannot read: {error.strerror}", path) from None
        return str(self._checksums[identity][2])

    def _stands(self, manifest: Json, recipe: Json, folder: Path) -> bool:
        return manifest.get("recipe") == recipe and all(
            (folder / name).is_file() and self._checksum(folder / name) == checksum
            for name, checksum in manifest["outputs"].items()
        )

    def _make(self, recipe: Json, work: Work, scratch: Path) -> Json:
        figures = json.loads(json.dumps(work(scratch) or {}))
        files = sorted(path for path in scratch.rglob("*") if path.is_file())
        outputs = {path.relative_to(scratch).as_posix(): self._checksum(path) for path in files}
        return {"format": FORMAT, "recipe": recipe, "outputs": outputs, "figures": figures}

    def _through_cache(self, recipe: Json, work: Work, scratch: Path) -> Json:
        shelf = cache_folder() / "stages" / recipe["stage"]
        kept = shelf / hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()[:20]
        # The cache only saves time, so a full or read-only one must not stop the run.
        with suppress(OSError), locked(shelf / _LOCK):
            manifest = _read_or_empty(kept / _MANIFEST)
            if self._stands(manifest, recipe, kept):
                for name in manifest["outputs"]:
                    _link_or_copy(kept / name, scratch / name)
                os.utime(kept)
                logger.info("%s: taken from an earlier run", recipe["stage"])
                return manifest
        manifest = self._make(recipe, work, scratch)
        with suppress(OSError), locked(shelf / _LOCK):
            shutil.rmtree(kept, ignore_errors=True)
            for name in manifest["outputs"]:
                _link_or_copy(scratch / name, kept / name)
            write_json(kept / _MANIFEST, manifest)
            by_last_use = sorted(filter(Path.is_dir, shelf.iterdir()), key=os.path.getmtime)
            for folder in by_last_use[:-_CACHED_PER_STAGE]:
                shutil.rmtree(folder)
        return manifest

    def _install(self, scratch: Path, names: Json, stale: Json, inputs: Sequence[Path]) -> None:
        for name in names:
            refuse_overwrite(self._home / name, inputs)
        self.protect_edits(names)
        for name in names:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).replace(self.folder / name)
        for name in stale.keys() - names.keys():
            if (self.folder / name).resolve().is_relative_to(self.folder.resolve()):
                (self.folder / name).unlink(missing_ok=True)


def _manifests(folder: Path) -> list[Path]:
    return sorted((folder / _MANIFESTS).glob("[!.]*.json"))


def _outputs(folder: Path) -> Json:
    """The checksum of each file that a stage wrote."""
    stages = (_read_or_empty(path).get("outputs", {}) for path in _manifests(folder))
    return {name: checksum for outputs in stages for name, checksum in outputs.items()}


def _own_files(folder: Path) -> set[Path]:
    """The files that a run's manifests list, and the manifests, relative to `folder`."""
    outputs = [folder / name for name in _outputs(folder)]
    return {
        path.relative_to(folder)
        for path in (*_manifests(folder), *outputs, folder / _CHECKSUMS)
        if path.is_file() and path.resolve().is_relative_to(folder.resolve())
    }


@contextmanager
def _draft(home: Path) -> Iterator[Path]:
    """A twin of a finished run to work in, so that a stopped rerun never mixes its files with the old."""
    draft = home / _DRAFT
    if not draft.exists():
        with _scratch(home) as twin:
            for name in _own_files(home):
                _link_or_copy(home / name, twin / name)
            twin.rename(draft)
    yield draft
    new = _own_files(draft)
    (home / RESULTS).unlink(missing_ok=True)
    for name in _own_files(home) - new:
        (home / name).unlink()
    for name in [*new, Path(RESULTS)]:
        with replacing(home / name) as scratch:
            _link_or_copy(draft / name, scratch)
    with _scratch(home) as waste:
        draft.rename(waste / _DRAFT)


def _require_ours(folder: Path, experiment: str) -> None:
    if is_run(folder):
        _require_known_format(folder)
        if (found := read_json(folder / MARKER).get("experiment")) != experiment:
            raise InputError(f"holds a run of {found}; choose another output folder", folder)
    require_our_folder(folder, "run", is_run(folder))


@contextmanager
def open_run(folder: str | Path, experiment: str, force: bool = False) -> Iterator[Run]:
    """Create or reopen a run of `experiment`. Another process that opens it waits until this one is done.

    A file that was edited in the run stops it, unless `force` is given.
    """
    folder = Path(folder)
    _require_ours(folder, experiment)
    with locked(folder / _LOCK):
        _require_ours(folder, experiment)
        write_json(folder / MARKER, {"format": FORMAT, "kind": "run", "experiment": experiment})
        finished = (folder / RESULTS).exists() or (folder / _DRAFT).exists()
        try:
            Run(folder, folder, force).protect_edits()
            with _draft(folder) if finished else nullcontext(folder) as working:
                yield (run := Run(working, folder, force))
                # A run is long enough for an edit to be made meanwhile.
                if finished:
                    run.protect_edits()
            if (folder / RESULTS).exists():
                add_to_record(folder / RECORD, {RESULTS: sha256(folder / RESULTS)})
        except OSError as error:
            if not error.filename or Path(error.filename).is_relative_to(folder):
                error.filename = str(folder)
            raise
