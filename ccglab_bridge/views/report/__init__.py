"""A run as one HTML page that works offline, and its tables and plots as files for a paper."""

import hashlib
from pathlib import Path

from ccglab_bridge import __version__
from ccglab_bridge.errors import InputError
from ccglab_bridge.experiments.runs import RESULTS, read_results
from ccglab_bridge.experiments.saved import Saved, expecting_run_data
from ccglab_bridge.files import refuse_overwrite, write_text

_EXPORT_MARKER = ".ccglab-bridge-export"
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


def write_report(run_folder: str | Path, output: str | Path | None = None) -> Path:
    """Write the page (by default `report.html` in the run), unless it already shows this very run."""
    run = _open(run_folder)
    page = Path(output) if output else run.path / "report.html"
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError("a report is an HTML page; end its name in .html", page)
    refuse_overwrite(page, run.reported_files)
    fingerprint = _fingerprint(run)
    if not _is_current(page, fingerprint):
        from ccglab_bridge.views.report.page import page_html

        with expecting_run_data(run.path / RESULTS):
            html = page_html(run, fingerprint)
        write_text(page, html)
    return page


def export_report(run_folder: str | Path, folder: str | Path) -> list[Path]:
    """Write each table as `.csv` and `.tex`, and each plot as `.svg` with its numbers as `.csv`."""
    from ccglab_bridge.views.report.figures import export_files

    run, target = _open(run_folder), Path(folder)
    in_use = target.is_file() or (target.is_dir() and any(target.iterdir()))
    if in_use and not (target / _EXPORT_MARKER).exists():
        raise InputError("holds other files; name a new or empty folder for the export", folder)
    files = export_files(run)
    write_text(target / _EXPORT_MARKER, "`ccglab-bridge report --export` may replace the files here.\n")
    for name, text in files.items():
        write_text(target / name, text)
    return [target / name for name in files]
