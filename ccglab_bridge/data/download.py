"""The one use of the network: fetching the tables of the SIGMORPHON 2016 shared task."""

import logging
from collections.abc import Mapping
from pathlib import Path

from ccglab_bridge import progress
from ccglab_bridge.errors import BridgeError, InputError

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


def _fetch(address: str, target: Path, checksum: str) -> None:
    import pooch

    if target.exists():
        if pooch.file_hash(str(target)) != checksum:
            raise InputError("differs from the published file; move it away to download that", target)
        return
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        downloader = pooch.HTTPDownloader(timeout=_SECONDS)
        pooch.retrieve(address, f"sha256:{checksum}", target.name, target.parent, downloader=downloader)
    except OSError as error:
        raise BridgeError(f"cannot download {address}: {error}") from None
    except ValueError:
        raise BridgeError(f"{address} does not have the published checksum; nothing was saved") from None


def download(data: str | Path, url: str = URL, checksums: Mapping[str, str] = CHECKSUMS) -> list[Path]:
    """Fetch into `data/sigmorphon2016` each table that is not there yet, and check the SHA-256 of all."""
    targets = [Path(data, FOLDER, name) for name in checksums]
    with progress.task("Downloading", len(targets)) as advance:
        for target in targets:
            _fetch(f"{url.rstrip('/')}/{target.name}", target, checksums[target.name])
            advance(1)
    return targets
