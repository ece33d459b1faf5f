"""A run as one HTML page that works offline, and its tables and plots as files for a paper."""

import hashlib
from pathlib import Path

from ccglab_bridge import __version__
from ccglab_bridge.errors import InputError
from ccglab_bridge.experiments.runs import RECORD, RESULTS, read_results
from ccglab_bridge.experiments.saved import Saved, expecting_run_data
from ccglab_bridge.files import refuse_overwrite, write_text
from ccglab_bridge.ownership import read_record, require_our_folder, writing_files

_PAGE = "report.html"
_EXPORT_RECORD = ".ccglab-bridge-export"
_GENERATOR = 'content="ccglab-bridge'
_HEAD_BYTES = 512


def _open(folder: str | Path) -> Saved:
    read_results(folder)
    return Saved(folder)


def _fingerprint(run: Saved) -> str:
    """Changes with anything that the page is drawn from, its templates included."""
    digest = hashlib.sha256(__version__.encode())
    for path in (*run.reported_files, *sorted(Path(__file__).parent.glob("*.*"))):
        digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _is_current(page: Path, fingerprint: str) -> bool:
    if not page.is_file():
        return False
    content = page.read_bytes()
    return fingerprint.encode() in content[:_HEAD_BYTES] and content.rstrip().endswith(b"</html>")


def write_report(run_folder: str | Path, output: str | Path | None = None, force: bool = False) -> Path:
    """Write a run as one HTML page, unless the page already shows this very run.

    Args:
        run_folder: What `reproduce` wrote.
        output: The page; by default `report.html` in the run.
        force: Replace the run's `report.html` even if it was edited.
    """
    run = _open(run_folder)
    page = Path(output) if output else run.path / _PAGE
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError("a report is an HTML page; end its name in .html", page)
    refuse_overwrite(page, run.reported_files)
    fingerprint = _fingerprint(run)
    if force or not _is_current(page, fingerprint):
        from ccglab_bridge.views.report.page import page_html

        with expecting_run_data(run.path / RESULTS):
            html = page_html(run, fingerprint)
        if page.resolve() == run.path.resolve() / _PAGE:
            record = run.path / RECORD
            # A run of release 0.1 has no checksum of its page.
            is_old = _PAGE not in read_record(record) and _is_current(page, _GENERATOR)
            with writing_files(record, force or is_old or bool(output)) as scratch:
                write_text(scratch / _PAGE, html)
        else:
            write_text(page, html)
    return page


def export_report(run_folder: str | Path, folder: str | Path, force: bool = False) -> list[Path]:
    """Write each table as `.csv` and `.tex`, and each plot as `.svg` with its numbers as `.csv`.

    Args:
        run_folder: What `reproduce` wrote.
        folder: New, empty, or an earlier export.
        force: Replace exported files even if they were edited.
    """
    from ccglab_bridge.views.report.figures import export_files

    run, target = _open(run_folder), Path(folder)
    require_our_folder(target, "export", (target / _EXPORT_RECORD).exists())
    files = export_files(run)
    with writing_files(target / _EXPORT_RECORD, force) as scratch:
        for name, text in files.items():
            write_text(scratch / name, text)
    return [target / name for name in files]
