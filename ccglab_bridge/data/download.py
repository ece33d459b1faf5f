"""The one use of the network: fetching the SIGMORPHON 2016 tables and fastText's Turkish vectors."""

import gzip
import re
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from ccglab_bridge import progress
from ccglab_bridge.errors import BridgeError, InputError
from ccglab_bridge.files import locked
from ccglab_bridge.ownership import sha256

VECTORS = "cc.tr.300.vec.gz"
VECTORS_URL = f"https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/{VECTORS}"
FOLDER = "sigmorphon2016"
URL = "https://raw.githubusercontent.com/ryancotterell/sigmorphon2016/f397ed13b2aac85c08712f984a28a9d9671b2a97/data"
CHECKSUMS = {
    "turkish-task1-train": "b8c741553d35b90733c210edf38e2e6dee9e9ca0fd00de1e9b4a77d9cf01b196",
    "turkish-task1-dev": "8319472a82a76464a62b17e560dd0166e7c6d8500c0166d0fcfc5d6ff4a44130",
    "turkish-task1-test": "295d012dfcc1c360f71b6b95253e133abae8097c1e987500be8c2be631053dce",
    "finnish-task1-train": "769fc17e901392b04cd096f07fcda1349581f4faf5a44862a1223ba31f1e513c",
    "finnish-task1-dev": "4bfa15264528bb2a6cb8d99cd7d526ffb7221c8aceb6f16a0840907536e72496",
    "finnish-task1-test": "42cdac5df71502681140c2f0b4abd4d71e16909ba7e1574db95bff205b9347f7",
    "hungarian-task1-train": "d06ffa315a35f55003071583d9d85703bda80c629331d87af0e755a6a91b7828",
    "hungarian-task1-dev": "32d590ccaaaa1f69b295160bc7617f5a95add234a1337c9bf4c9c2c3963da30d",
    "hungarian-task1-test": "73567324c5e0c0f627cde7f5eb3107faba0b64bbdd62e169214ef6a909119809",
}
_SECONDS = 30
_BLOCK = 1 << 20
_PARTIAL_CONTENT, _PAST_THE_END = 206, 416


def _receive(address: str, part: Path) -> None:
    """Fetch what `part` still lacks. A server that cannot resume sends it all again."""
    held = part.stat().st_size if part.exists() else 0
    request = Request(address, headers={"Range": f"bytes={held}-"} if held else {})
    try:
        response = urlopen(request, timeout=_SECONDS)
    except HTTPError as error:
        error.close()
        if held and error.code == _PAST_THE_END:
            return
        raise
    with response, part.open("ab" if response.status == _PARTIAL_CONTENT else "wb") as file:
        length = response.headers.get("Content-Length")
        total = file.tell() + int(length) if length else None
        with progress.task(f"Downloading {address.rpartition('/')[2]}", total) as advance:
            advance(file.tell())
            while block := response.read1(_BLOCK):
                advance(file.write(block))
        if total and file.tell() < total:
            raise ConnectionError(f"the connection closed after {file.tell():,} of {total:,} bytes")


def _fetch(address: str, target: Path, fault: Callable[[Path], str | None]) -> None:
    """Download to a hidden file, which becomes `target` only if `fault` finds nothing wrong with it."""
    part, lock = target.with_name(f".{target.name}.part"), target.with_name(".lock")
    with locked(lock):
        if target.exists():
            return
        try:
            _receive(address, part)
        except (OSError, HTTPException, ValueError) as error:
            resume = "; the same command resumes" * part.exists()
            raise BridgeError(f"cannot download {address}: {error}{resume}") from None
        if reason := fault(part):
            part.unlink()
            raise BridgeError(f"{address} {reason}; nothing was saved")
        part.replace(target)


def _table_fault(checksum: str, path: Path) -> str | None:
    return None if sha256(path) == checksum else "does not have the published checksum"


def _vectors_fault(path: Path) -> str | None:
    try:
        with gzip.open(path) as file, progress.task("Checking the vectors", None) as advance:
            header, rows = re.fullmatch(rb"(\d+) \d+\s*", file.readline(_BLOCK)), 0
            while header and (block := file.read(_BLOCK)):
                rows += (lines := block.count(b"\n"))
                advance(lines)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        return f"is not a whole gzip file ({error})"
    return None if header and int(header[1]) == rows else "does not hold the vectors that its header counts"


def download(data: str | Path, url: str = URL, checksums: Mapping[str, str] = CHECKSUMS) -> list[Path]:
    """Fetch into `data/sigmorphon2016` each table that is not there yet, and check the SHA-256 of all."""
    targets = [Path(data, FOLDER, name) for name in checksums]
    for target in targets:
        fault = partial(_table_fault, checksums[target.name])
        if not target.exists():
            _fetch(f"{url.rstrip('/')}/{target.name}", target, fault)
        elif fault(target):
            raise InputError("differs from the published file; move it away to download that", target)
    return targets


def download_vectors(data: str | Path, url: str = VECTORS_URL) -> Path:
    """Fetch the Turkish vectors of Grave et al. (2018) into `data`, unless they are there.

    We know of no published checksum, so the checks are the length, gzip's CRC, and the count in the header.
    """
    if not (target := Path(data, VECTORS)).exists():
        _fetch(url, target, _vectors_fault)
    return target
