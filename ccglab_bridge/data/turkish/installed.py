"""Data that other packages install."""

from importlib import metadata
from pathlib import Path

from ccglab_bridge.errors import BridgeError


def installed_file(package: str, name: str) -> Path:
    try:
        return Path(str(metadata.distribution(package).locate_file(name)))
    except metadata.PackageNotFoundError:
        raise BridgeError(f"some Turkish data is missing; run: pip install {package}") from None
